"""What the use cases return: the JSON of `--json` and of the API alike."""

from typing import Literal

from msgspec import Struct

from evolve.comparator.evidence import Assessment, Change, FixtureResult, GateResult
from evolve.comparator.runs import Runs
from evolve.lifecycle.values import Policy, Status
from evolve.spec.problems import Problem


class Record(Struct, frozen=True, omit_defaults=True, rename="camel"):
    """A field with a default is left out while it has that value."""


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


class Decided(Record, frozen=True, kw_only=True):
    action: str
    loop_id: str
    candidate: CandidateRecord | None = None
    spec_hash: str
    active: str | None
    """The revision that is installed afterwards; None is the original."""
    also_rolled_back: tuple[str, ...] = ()
    rebuild: str | None = None
    out_of_date: bool = False
    dry_run: bool = False
    notices: tuple[str, ...]


class Running(Record, frozen=True):
    kind: Literal["claim", "journal-lock"]
    run_id: str
    pid: int


class Interrupted(Record, frozen=True):
    """A change that was begun and has no outcome yet. The next command that writes recovers it."""

    action: str
    actor: str
    at: int
    candidate: str | None = None


class LoopRecord(Record, frozen=True, kw_only=True):
    id: str
    path: str
    target: str
    spec_hash: str
    scheduler_authority: str
    installed: bool
    installed_at: int | None = None
    active: str | None = None
    previous: str | None = None
    pending: int
    """Undecided candidates that are not stale."""
    stale: int
    drifted: bool
    drift: str | None = None
    compiled: bool = False
    out_of_date: bool
    running: Running | None = None
    interrupted: Interrupted | None = None
    needs_import: bool = False
    trouble: str | None = None
    """Why the loop could not be inspected."""
    policy: Policy
