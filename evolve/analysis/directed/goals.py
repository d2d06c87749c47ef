"""What the scenarios set out to reach."""

from collections.abc import Iterator

from msgspec import Struct

from evolve.analysis.running.program import EXIT_STEP, Program
from evolve.analysis.running.steps import is_inert, woke
from evolve.spec.expressions.parser import parse_condition
from evolve.spec.expressions.tree import Expression, Unary
from evolve.spec.model import BaseEffectStep, ReduceStep, SleepStep
from evolve.spec.walks import PlacedStep, step_writers


class Goal(Struct, frozen=True):
    marks: list[str]
    """What a run should add to its `entered`: mostly the ids of steps under the same guards."""
    conditions: tuple[Expression, ...]
    """Outermost first."""
    place: PlacedStep | None = None
    """The first of those steps."""

    @property
    def reduces(self) -> tuple[ReduceStep, ...]:
        return self.place.reduces if self.place else ()


def stalled(step_id: str) -> str:
    """The mark of a `sleep until` whose condition was false."""
    return f"{step_id} (stalled)"


def entering(placed: PlacedStep) -> Goal:
    return Goal([placed.step.id], tuple(map(parse_condition, placed.guards)), placed)


def goals(program: Program) -> Iterator[Goal]:
    """In case effort runs out, steps that can crash or wait come first, and inert ones last."""
    placed = sorted(program.placed.values(), key=lambda each: (not can_fail(each), is_inert(each.step)))
    by_guards: dict[object, Goal] = {}
    for each in placed:
        key = (each.guards, each.reduces[-1].id if each.reduces else None)
        if key in by_guards:
            by_guards[key].marks.append(each.step.id)
        else:
            by_guards[key] = entering(each)
        if isinstance(each.step, SleepStep) and each.step.until is not None:
            guards, until = by_guards[key].conditions, parse_condition(each.step.until)
            for mark, condition in ((woke(each.step.id), until), (stalled(each.step.id), Unary("!", until))):
                by_guards[mark] = Goal([mark], (*guards, condition), each)
    yield from by_guards.values()
    if program.spec.terminate.on_exit:
        yield Goal([EXIT_STEP], (parse_condition(program.spec.terminate.until),))


def can_fail(placed: PlacedStep) -> bool:
    step = placed.step
    if isinstance(step, SleepStep):
        return step.until is not None
    return isinstance(step, ReduceStep) or (isinstance(step, BaseEffectStep) and bool(step.on_done.append))


def can_grow(placed: PlacedStep) -> bool:
    return any(
        each.how == "append" or (each.how == "set" and isinstance(each.value, str) and "${" in each.value)
        for each in step_writers(placed)
    )
