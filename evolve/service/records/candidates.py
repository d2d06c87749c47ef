"""A candidate, and what the comparator found."""

from evolve.comparator.evidence import Assessment, Change, FixtureResult, GateResult
from evolve.comparator.runs import Runs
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


class Decision(Record, frozen=True):
    actor: str
    reason: str
    at: int
    waivers: tuple[str, ...]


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
    created_at: int
    updated_at: int
    evidence: Runs
    decision: Decision | None = None
    precedents: tuple[Precedent, ...] = ()
    """Only where one candidate is asked for."""
    copy_of: str | None = None
    adopted: bool = False
    imported: bool = False
    redacted: bool = False
    interrupted: bool = False
    damaged: str | None = None
    """Why its files cannot be trusted. What is left here comes from the stream."""
