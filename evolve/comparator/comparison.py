"""An installed spec and a candidate for its place: all that a gate may look at."""

from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec.structs import replace

from evolve.analysis.fixtures import FixtureRun
from evolve.analysis.recipes import RECIPES
from evolve.analysis.verification import Failure
from evolve.comparator.deployment import Deployment
from evolve.comparator.runs import ResumeRisk, Runs
from evolve.comparator.specfile import read_file

if TYPE_CHECKING:
    from evolve.comparator.pair import Pair
    from evolve.comparator.resumption import Resumption


class Comparison:
    def __init__(
        self, base: bytes | None, candidate: bytes, deployment: Deployment, *, alone: bool = False
    ) -> None:
        """`base` is None when no copy of the installed spec exists, or when one file is checked `alone`."""
        self.deployment, self.alone = deployment, alone
        self.base = None if base is None else read_file(base)
        self.candidate = self.base if self.base and base == candidate else read_file(candidate)
        self.loop_id = (self.base and self.base.stated("id")) or deployment.loop_id
        old, new = self.base and self.base.valid, self.candidate.valid
        self.pair: Pair | None = None
        """None unless both are valid."""
        self.resumption: Resumption | None = None
        if old and new:
            # Imported here, since a file that is checked alone needs none of the proofs behind these.
            from evolve.comparator import pair, resumption

            self.pair = pair.Pair(old, new, deployment)
            self.resumption = resumption.Resumption(self.pair)

    @cached_property
    def risks(self) -> tuple[ResumeRisk, ResumeRisk]:
        """To unfinished runs, of making the change and of undoing it. What was not compared may break any."""
        if self.alone or self.base is self.candidate:
            return ResumeRisk(), ResumeRisk()
        with suppress(Exception):  # the gate meets the same error, and reports it
            if self.resumption:
                return self.resumption.risk, self.resumption.undo_risk
        return ResumeRisk(True, True), ResumeRisk(True, True)

    @cached_property
    def runs(self) -> Runs:
        runs, count = self.deployment.runs, self.deployment.count_unfinished
        return replace(runs, unfinished=count()) if count and self.candidate.valid and self.risks[0] else runs

    @cached_property
    def base_recipe(self) -> str | None:
        if (base := self.base) is None:
            return None
        if base.valid:
            return base.valid.facts.recipe
        return base.stated("provenance", "recipe", "name") or base.stated("id")

    @cached_property
    def fixture_runs(self) -> tuple[FixtureRun, ...]:
        """Of the fixtures of both specs' recipes, then the owner's."""
        if (candidate := self.candidate.valid) is None:
            return ()
        old, new = (RECIPES.get(name or "", ()) for name in (self.base_recipe, candidate.facts.recipe))
        fixtures = (*old, *(fixture for fixture in new if fixture not in old), *self.deployment.fixtures)
        return candidate.facts.replay(fixtures) if fixtures else ()

    @cached_property
    def directed_failures(self) -> list[tuple[Failure, str | None]]:
        """Each with the reason why it is only worth a warning, if there is one."""
        failures = self.candidate.valid.facts.directed.failures if self.candidate.valid else ()
        return [(failure, failure.assumption or self._inherited(failure)) for failure in failures]

    def _inherited(self, failure: Failure) -> str | None:
        is_shared = (failure.way, failure.step) in self._base_failures
        return "the installed spec fails there too" if is_shared else None

    @cached_property
    def _base_failures(self) -> set[tuple[str, str | None]]:
        """By the ids that the steps have in the candidate."""
        if (pair := self.pair) is None:
            return set()
        ids = {old.id: new.id for old, new in pair.matching.pairs if old.id} | {None: None}
        failures = (*pair.base.facts.baseline.failures, *pair.base.facts.directed.failures)
        return {(each.way, ids[each.step]) for each in failures if each.step in ids}
