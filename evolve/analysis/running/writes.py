"""What a step writes after its effect: `save`, then `on_done`."""

from collections.abc import Callable, Iterable
from itertools import pairwise
from math import isfinite

from evolve.analysis.running.metering import metered_template
from evolve.analysis.running.run import Run
from evolve.spec.expressions.evaluator import add
from evolve.spec.members import parse_save_path, value_at
from evolve.spec.model import (
    EffectStep,
    OnDone,
)
from evolve.spec.values import Method, Value, json_round_trip

Perform = Callable[[Run], None]


def compile_save(step: EffectStep) -> Callable[[Run, Value], None]:
    saves = [(variable, parse_save_path(path)) for variable, path in step.save.items()]
    paths = sorted(names for _, names in saves if names is not None)
    # Only by overlapping paths can two variables come to share a list or a mapping.
    overlaps = any(longer[: len(shorter)] == shorter for shorter, longer in pairwise(paths))

    def save(run: Run, result: Value) -> None:
        for variable, names in saves:
            value = value_at(result, names)
            run.store(variable, value)
            if type(value) is Method or (overlaps and type(value) in (list, dict)):
                run.risk(variable, step.id)

    return save


def compile_on_done(step_id: str, on_done: OnDone) -> Iterable[Perform]:
    if on_done.incr:
        yield _increment(step_id, on_done.incr)
    for variable, value in on_done.set.items():
        yield _write(Run.store, variable, value)
    for variable, value in on_done.append.items():
        yield _write(Run.append, variable, value)


def _increment(step_id: str, variable: str) -> Perform:
    def increment(run: Run) -> None:
        count = run.state[variable]
        if (type(count) is float or type(count) is int) and abs(count) < 1e15:
            run.state[variable] = count + 1
            return
        run.store(variable, count := add(count, 1))
        if type(count) is float and not isfinite(count):
            run.risk(variable, step_id)

    return increment


def _write(put: Callable[[Run, str, Value], None], variable: str, value: Value) -> Perform:
    if isinstance(value, str):
        render = metered_template(value)
        return lambda run: put(run, variable, render(run))
    return lambda run: put(run, variable, json_round_trip(value))  # a new list or mapping each time
