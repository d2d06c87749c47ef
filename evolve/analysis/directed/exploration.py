"""What directed verification found, and which failures rest on a guess of ours, and so only warn."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from evolve.analysis.conditions.domains import Name, names_in
from evolve.analysis.directed.flow import ValuePath
from evolve.analysis.directed.search import Search
from evolve.analysis.directed.walker import Checkpoint
from evolve.analysis.running.limits import measure
from evolve.analysis.running.program import EXIT_STEP, Program
from evolve.analysis.verification import Failure
from evolve.spec.expressions.parser import parse_condition
from evolve.spec.expressions.tree import Reference, Unary
from evolve.spec.members import saved_value
from evolve.spec.model import ReduceStep, SleepStep
from evolve.spec.values import Value
from evolve.spec.walks import PlacedStep, step_writers
from evolve.spec.wording import quoted

_WRITES_AT_FAULT = {"not-a-list": ("append",), "resume-unstable": ("save", "incr")}
_USUAL_SIZE = 1000
"""About a hundred elements."""


class Exploration(Struct, frozen=True):
    failures: tuple[Failure, ...] = ()
    unreached: tuple[str, ...] = ()
    """Ids of the steps that no scenario entered, and EXIT_STEP for an exit action."""


def explore(program: Program, known: Iterable[Failure] = ()) -> Exploration:
    """Leaves out a failure at the same step and in the same way as a `known` one."""
    search = Search(program)
    search.run()
    repeated = {(failure.step, failure.way) for failure in known}
    failures = [
        replace(failure, assumption=_assumption(failure, point, search))
        for key, (failure, point) in search.walker.failures.items()
        if key not in repeated
    ]
    steps = [*program.placed, *([EXIT_STEP] if program.spec.terminate.on_exit else [])]
    return Exploration(tuple(failures), tuple(step for step in steps if step not in search.walker.reached))


def _assumption(failure: Failure, point: Checkpoint, search: Search) -> str | None:
    """What the failure assumes besides results of the declared types."""
    if failure.step is None:
        return None
    placed = search.program.placed[failure.step]
    if failure.way in ("work-limit", "size-limit"):
        return _repeated_answer(placed, point, search) or _made_long(failure.step, point, search)
    if failure.way == "never-wakes" and isinstance(placed.step, SleepStep):
        until = parse_condition(placed.step.until or "")
        outside = [name for name in names_in(until) if name[0] in ("inputs", "env")]
        # Loopy reads both afresh each time that it resumes a waiting run.
        if outside and search.planner.could_hold([until], point.run, outside):
            return f"a change to {quoted('.'.join(outside[0]))} from outside can end the wait"
        paths = search.flow.paths_read(until, placed.reduces)
    elif failure.way == "not-iterable" and isinstance(placed.step, ReduceStep):
        paths = search.flow.walked_by(placed.step)
    else:
        writes = [each for each in step_writers(placed) if each.how in _WRITES_AT_FAULT.get(failure.way, ())]
        paths = [ValuePath(("state", each.variable), ()) for each in writes]
    return next(filter(None, (_made_up(path, point, search) for path in paths)), None)


def _repeated_answer(failed: PlacedStep, point: Checkpoint, search: Search) -> str | None:
    """For a worklist: a reduce that appends to its own list while a step inside it says that there is more.

    A scenario gives a step one result for a whole iteration, so there such a list never ends.
    """
    outermost = (*failed.reduces, failed.step)[0]
    askers = [
        _asker(placed, reduce, point, search)
        for placed in search.program.placed.values()
        if placed.reduces and placed.reduces[0] is outermost and placed.step.id in point.run.entered
        for reduce in placed.reduces
        if search.flow.appends_to_list_of(placed, reduce)
    ]
    if not askers or None in askers:
        return None
    return f"it rests on {quoted(str(askers[0]))} giving the same answer for ever"


def _asker(appending: PlacedStep, worklist: ReduceStep, point: Checkpoint, search: Search) -> str | None:
    """The id of a step inside the worklist's reduce, if another answer from it can stop the appending."""

    def askers(name: Name) -> list[str]:
        upstream = search.flow.upstream([Reference(name)], ()).names
        savers = (search.program.placed[step.id] for each in upstream for step in search.flow.savers_of(each))
        return [each.step.id for each in savers if worklist in each.reduces]

    inner = appending.reduces[appending.reduces.index(worklist) + 1 :]
    deciding = [path.name for reduce in inner for path in search.flow.walked_by(reduce)]
    for guard in (parse_condition(step.when) for step in (*inner, appending.step) if step.when):
        free = list(filter(askers, names_in(guard)))
        if free and search.planner.could_hold([Unary("!", guard)], point.run, free):
            deciding += free
    return next((step for name in deciding for step in askers(name)), None)


def _made_up(path: ValuePath, point: Checkpoint, search: Search) -> str | None:
    name = quoted(".".join(path.name))
    was_chosen = bool(_chosen(path.name, point, search))
    if was_chosen and search.flow.is_shapeless(path):
        return f"it rests on a made-up shape for {name}"
    if was_chosen and path.name in search.mocks.misfits:
        return f"it rests on a made-up result, which gives {name} no value of its type"
    return None


def _made_long(reduce_id: str, point: Checkpoint, search: Search) -> str | None:
    """A guard such as `state.files.length > 5000` has us give reduces far more than they usually walk."""
    for placed in search.program.placed.values():
        if isinstance(placed.step, ReduceStep) and (*placed.reduces, placed.step)[0].id == reduce_id:
            for path in search.flow.walked_by(placed.step):
                if any(measure(value)[0] > _USUAL_SIZE for value in _chosen(path.name, point, search)):
                    return f"it rests on a made-up long value for {quoted('.'.join(path.name))}"
    return None


def _chosen(name: Name, point: Checkpoint, search: Search) -> list[Value]:
    """What the scenario gave the name, the last time that it gave it anything."""
    if name[0] == "inputs":
        return [value for key, value in point.setting.inputs.items() if key == name[1]]
    for iteration in reversed(point.iterations()):
        if savers := [step for step in search.flow.savers_of(name) if step.id in iteration.entered]:
            return [saved_value(iteration.results[step.id], step.save[name[1]]) for step in savers]
    return []
