"""A candidate, and what the comparator found."""

from msgspec.structs import force_setattr

from evolve.comparator.evidence import Assessment, Change, FixtureResult, GateResult
from evolve.comparator.runs import Runs
from evolve.lifecycle.candidate import Decision
from evolve.lifecycle.events import Merge, Reversal
from evolve.lifecycle.values import Status
from evolve.service.records import Record
from evolve.spec.problems import Problem


class Verdict(Record, frozen=True, kw_only=True):
    """What the comparator found."""

    schema_version: int
    base_spec_hash: str | None
    candidate_spec_hash: str
    summary: str
    base_score: int | None = None
    candidate_score: int | None = None
    base_grounding: str | None = None
    candidate_grounding: str | None = None
    base_assessment: Assessment | None = None
    candidate_assessment: Assessment | None = None
    fatal_gates: tuple[str, ...]
    required_waivers: tuple[str, ...]
    gates: tuple[GateResult, ...]
    changes: tuple[Change, ...]
    omitted_changes: int = 0
    fixtures: tuple[FixtureResult, ...]
    warnings: tuple[Problem, ...]
    unreached_steps: tuple[str, ...] = ()


class Precedent(Record, frozen=True):
    """An earlier proposal of the same bytes that was rejected or rolled back."""

    id: str
    status: Status
    decision: Decision | None = None


class CandidateRecord(Verdict, frozen=True, kw_only=True):
    id: str
    loop_id: str
    seq: int
    """Its place in the stream. Pass it as `before` to get the next page."""
    status: Status
    stale: bool
    proposer: str
    authors: tuple[str, ...]
    """Who wrote the change. The proposer may only have asked for it afresh."""
    reason: str | None = None
    reason_by: str | None = None
    created_at: int
    updated_at: int
    evidence: Runs
    decision: Decision | None = None
    waived: tuple[str, ...] = ()
    """When it was activated, whatever was decided later."""
    precedents: tuple[Precedent, ...] = ()
    failing_fixtures: tuple[FixtureResult, ...] = ()
    """Among those added since its review. Both are given only where one candidate is asked for."""
    untried_fixtures: bool = False
    """In a list, which replays nothing: it waits, and fixtures were added since its review."""
    undoes: tuple[Reversal, ...] = ()
    merged: Merge | None = None
    copy_of: str | None = None
    first_proposer: str | None = None
    """Of a change that was proposed afresh. Only they can withdraw it."""
    successor: str | None = None
    existing: bool = False
    """In the answer to a proposal: it was waiting already."""
    outdated: bool = False
    withdrawn: bool = False
    adopted: bool = False
    imported: bool = False
    redacted: bool = False
    base_redacted: bool = False
    interrupted: bool = False
    damaged: str | None = None
    """Why its files cannot be trusted. What is left here comes from the stream."""
    verdict_lapsed: bool = False
    """What the gates said can no longer be relied on. It follows from the other fields."""

    def __post_init__(self) -> None:
        overtaken = self.stale or self.outdated or self.successor
        lapsed = overtaken or self.damaged or self.failing_fixtures or self.untried_fixtures
        force_setattr(self, "verdict_lapsed", bool(lapsed))

    @property
    def intact(self) -> bool:
        """Its two specs and its evidence can all be read."""
        return not (self.damaged or self.redacted or self.base_redacted)


class Rejections(Record, frozen=True, kw_only=True):
    loop_id: str
    rejected: tuple[str, ...]
    dry_run: bool = False
    notices: tuple[str, ...]
