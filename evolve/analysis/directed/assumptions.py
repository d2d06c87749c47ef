"""Directed failures that rest on more than effect results of the declared types, and so only warn."""

from evolve.analysis.conditions.domains import Name
from evolve.analysis.directed.flow import Source
from evolve.analysis.directed.search import Search
from evolve.analysis.directed.walker import Point
from evolve.analysis.failures import Failure
from evolve.analysis.running.limits import measure
from evolve.analysis.scenarios import Scenario
from evolve.analysis.verification import verify
from evolve.spec.expressions.parser import parse_condition
from evolve.spec.members import saved_value
from evolve.spec.model import ReduceStep, SleepStep
from evolve.spec.values import Value
from evolve.spec.walks import step_writers
from evolve.spec.wording import quoted

_WRITES_AT_FAULT = {"not-a-list": ("append",), "resume-unstable": ("save", "incr")}
_USUAL_SIZE = 1000
"""About a hundred elements."""


def doubt(failure: Failure, point: Point, search: Search) -> str | None:
    if failure.step is None:
        return None
    placed = search.program.placed[failure.step]
    if failure.way == "work-limit":
        return _made_long(failure.step, point, search)
    if failure.way == "never-wakes" and isinstance(placed.step, SleepStep):
        sources = search.flow.sources_of(parse_condition(placed.step.until or ""), placed.reduces)
        if any(each.name[0] in ("inputs", "env") for each in sources) and _needs_setting(failure, search):
            return "it rests on made-up inputs or env values"
    elif failure.way == "not-iterable" and isinstance(placed.step, ReduceStep):
        sources = search.flow.walked_by(placed.step)
    else:
        writes = [each for each in step_writers(placed) if each.how in _WRITES_AT_FAULT.get(failure.way, ())]
        sources = [Source(("state", each.variable), ()) for each in writes]
    return next(filter(None, (_made_up(source, point, search) for source in sources)), None)


def _made_up(source: Source, point: Point, search: Search) -> str | None:
    name = quoted(".".join(source.name))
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


def _needs_setting(failure: Failure, search: Search) -> bool:
    """Whether the same results, with the dry run's own inputs and env, do not fail in this way."""
    replayed = verify(search.program, Scenario(turns=failure.scenario.turns)).failures
    return all((each.step, each.way) != (failure.step, failure.way) for each in replayed)


def _chosen(name: Name, point: Point, search: Search) -> list[Value]:
    """What the scenario gave the name, the last time that it gave it anything."""
    if name[0] == "inputs":
        return [value for key, value in point.setting.inputs.items() if key == name[1]]
    for iteration in reversed(point.iterations()):
        if savers := [step for step in search.flow.savers_of(name) if step.id in iteration.entered]:
            return [saved_value(iteration.turn[step.id], step.save[name[1]]) for step in savers]
    return []
