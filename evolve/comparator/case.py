"""All that a gate may look at."""

from collections.abc import Sequence
from functools import cached_property

from evolve.analysis.failures import Failure
from evolve.analysis.fixtures import Fixture, Replay
from evolve.analysis.recipes import RECIPES
from evolve.comparator.comparison import Comparison
from evolve.comparator.runs import Runs


class Case:
    def __init__(
        self, comparison: Comparison, runs: Runs, fixtures: Sequence[Fixture], *, alone: bool = False
    ) -> None:
        self.comparison = comparison
        self.runs = runs
        self.alone = alone
        """One file is checked by itself, so that no base is not a missing base."""
        self.candidate = comparison.candidate.valid
        self._owner_fixtures = fixtures

    @cached_property
    def base_recipe(self) -> str | None:
        base = self.comparison.base
        if base and base.valid:
            return base.valid.facts.recipe
        return base.stated("provenance", "recipe", "name") or base.stated("id") if base else None

    @cached_property
    def replays(self) -> tuple[Replay, ...]:
        """Of the fixtures of both specs' recipes, then the owner's."""
        if self.candidate is None:
            return ()
        old, new = (RECIPES.get(name or "", ()) for name in (self.base_recipe, self.candidate.facts.recipe))
        fixtures = (*old, *(fixture for fixture in new if fixture not in old), *self._owner_fixtures)
        return self.candidate.facts.replay(fixtures) if fixtures else ()

    @cached_property
    def directed_failures(self) -> list[tuple[Failure, str | None]]:
        """Each with the reason why it is only worth a warning, if there is one."""
        failures = self.candidate.facts.directed.failures if self.candidate else ()
        return [(failure, failure.doubt or self._inherited(failure)) for failure in failures]

    def _inherited(self, failure: Failure) -> str | None:
        return (
            "the installed spec fails there too"
            if (failure.way, failure.step) in self._base_failures
            else None
        )

    @cached_property
    def _base_failures(self) -> set[tuple[str, str | None]]:
        """By the ids that the steps have in the candidate."""
        if (pair := self.comparison.pair) is None:
            return set()
        ids = {old.id: new.id for old, new in pair.matching.pairs if old.id} | {None: None}
        failures = (*pair.base.facts.baseline.failures, *pair.base.facts.directed.failures)
        return {(each.way, ids[each.step]) for each in failures if each.step in ids}
