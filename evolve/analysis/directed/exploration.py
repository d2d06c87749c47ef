"""What directed verification found."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from evolve.analysis.directed.assumptions import assumption
from evolve.analysis.directed.search import Search
from evolve.analysis.failures import Failure
from evolve.analysis.running.program import EXIT_STEP, Program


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
        replace(failure, assumption=assumption(failure, point, search))
        for key, (failure, point) in search.walker.failures.items()
        if key not in repeated
    ]
    steps = [*program.placed, *([EXIT_STEP] if program.spec.terminate.on_exit else [])]
    return Exploration(tuple(failures), tuple(step for step in steps if step not in search.walker.reached))
