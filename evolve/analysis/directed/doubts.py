"""Why a real run may never meet a directed failure. A fatal gate cannot be waived, so a doubt counts."""

from evolve.analysis.conditions.domains import Name
from evolve.analysis.directed.flow import Source, names_in
from evolve.analysis.directed.goals import entering
from evolve.analysis.directed.moves import values_of
from evolve.analysis.directed.search import Search
from evolve.analysis.directed.walker import Point
from evolve.analysis.failures import Failure
from evolve.analysis.running.limits import measure
from evolve.analysis.running.steps import woke
from evolve.spec.expressions.parser import parse_condition
from evolve.spec.members import saved_value
from evolve.spec.model import ReduceStep, SleepStep
from evolve.spec.values import Value
from evolve.spec.walks import PlacedStep, step_writers
from evolve.spec.wording import quoted

_WRITES_AT_FAULT = {"not-a-list": ("append",), "resume-unstable": ("save", "incr")}
_USUAL_SIZE = 1000
"""About a hundred elements."""


def doubt(failure: Failure, point: Point, search: Search) -> str | None:
    if failure.step is None:
        return None
    placed = search.program.placed[failure.step]
    if failure.way == "never-wakes" and isinstance(placed.step, SleepStep):
        avoidable = _is_avoidable(placed, placed.step.until or "", point, search)
        return "other results, inputs or env values may get past this wait" if avoidable else None
    if failure.way == "work-limit":
        return _made_long(failure.step, point, search)
    if failure.way == "not-iterable" and isinstance(placed.step, ReduceStep):
        sources = search.flow.walked_by(placed.step)
    else:
        writes = [each for each in step_writers(placed) if each.how in _WRITES_AT_FAULT.get(failure.way, ())]
        sources = [Source(("state", each.variable), ()) for each in writes]
    return next(filter(None, (_made_up(source, point, search) for source in sources)), None)


def _made_up(source: Source, point: Point, search: Search) -> str | None:
    name = quoted(".".join(source.name))
    if source.name[0] == "env":
        return f"a dry run does not know {name}"
    was_chosen = bool(_chosen(source.name, point, search))
    if was_chosen and search.flow.is_shapeless(source):
        return f"it rests on a made-up shape for {name}"
    if was_chosen and source.name in search.results.misfits:
        return f"it rests on a made-up result, which gives {name} no value of its type"
    return None


def _made_long(reduce_id: str, point: Point, search: Search) -> str | None:
    """A guard such as `state.files.length > 5000` has us give reduces far more than they usually walk."""
    for placed in search.program.placed.values():
        if isinstance(placed.step, ReduceStep) and (*placed.reduces, placed.step)[0].id == reduce_id:
            for source in search.flow.walked_by(placed.step):
                if any(measure(value)[0] > _USUAL_SIZE for value in _chosen(source.name, point, search)):
                    return f"it rests on a made-up long value for {quoted('.'.join(source.name))}"
    return None


def _is_avoidable(placed: PlacedStep, text: str, point: Point, search: Search) -> bool:
    """Whether the world may see to it that the condition holds by the time the run gets there."""
    flow, until, passed = search.flow, parse_condition(text), woke(placed.step.id)
    if passed in search.walker.reached:
        passed_before = any(passed in each.entered for each in point.iterations())
        # No choice of results takes a counter back to where the wait let it through.
        return not (all(map(flow.is_counter, names_in(until))) and passed_before)
    conditions = (*entering(placed).conditions, until)
    own = [name for name in names_in(*conditions) if flow.is_the_runs_own(name)]
    return not search.moves.ask(conditions, values_of(own, point.run)).impossible


def _chosen(name: Name, point: Point, search: Search) -> list[Value]:
    """What the scenario gave the name, the last time that it gave it anything."""
    if name[0] == "inputs":
        return [value for key, value in point.setting.inputs.items() if key == name[1]]
    for iteration in reversed(point.iterations()):
        if savers := [step for step in search.flow.savers_of(name) if step.id in iteration.entered]:
            return [saved_value(iteration.turn[step.id], step.save[name[1]]) for step in savers]
    return []
