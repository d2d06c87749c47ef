"""Everything that is known about one valid spec. Each fact is worked out when first asked for."""

from collections.abc import Iterable
from functools import cached_property

from evolve.analysis.capabilities import capabilities
from evolve.analysis.directed.exploration import Exploration, explore
from evolve.analysis.fixtures import Fixture, FixtureRun, replay_all
from evolve.analysis.recipes import recipe_of
from evolve.analysis.running.program import Program
from evolve.analysis.score import Score, grounding, score
from evolve.analysis.verification import Verification, verify
from evolve.spec.model import LoopSpec


class Facts:
    def __init__(self, spec: LoopSpec) -> None:
        self.spec = spec
        self.recipe = recipe_of(spec)

    @cached_property
    def grounding(self) -> str:
        return grounding(self.spec)

    @cached_property
    def capabilities(self) -> frozenset[str]:
        return capabilities(self.spec)

    @cached_property
    def score(self) -> Score:
        verification = self.baseline
        return score(
            self.spec,
            self.grounding,
            resume_stable=verification.resume_stable,
            deterministic=verification.deterministic,
        )

    @cached_property
    def baseline(self) -> Verification:
        return verify(self._program)

    @cached_property
    def directed(self) -> Exploration:
        """Without the baseline's failures. Not tried if the baseline went past a limit."""
        found = Exploration() if self.baseline.gave_up else explore(self._program, self.baseline.failures)
        vars(self).pop("_program", None)  # it now holds every step compiled, and only fixtures run it again
        return found

    def replay(self, fixtures: Iterable[Fixture]) -> tuple[FixtureRun, ...]:
        return replay_all(self._program, fixtures)

    @cached_property
    def _program(self) -> Program:
        return Program(self.spec)
