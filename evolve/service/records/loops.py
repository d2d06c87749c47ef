"""A loop, and a decision about it."""

from evolve.comparator.runs import RunSummary
from evolve.lifecycle.values import Policy, Running
from evolve.service.records import Record
from evolve.service.records.candidates import CandidateRecord


class Order(Record, frozen=True):
    """A rollback at `expires_at`, or if one of the revision's first `trial` runs fails or ends at a cap."""

    candidate: str | None
    approver: str
    trial: int | None = None
    expires_at: int | None = None


class Decided(Record, frozen=True, kw_only=True):
    action: str
    loop_id: str
    candidate: CandidateRecord | None = None
    spec_hash: str
    active: str | None
    """The revision that is installed afterwards; None is the original."""
    also_rolled_back: tuple[str, ...] = ()
    waivers: tuple[str, ...] = ()
    order: Order | None = None
    retired_runs: tuple[str, ...] = ()
    rebuild: str | None = None
    out_of_date: bool = False
    retried: bool = False
    """An earlier try had taken effect, and this one only finished it."""
    dry_run: bool = False
    notices: tuple[str, ...]


class OnHold(Record, frozen=True):
    actor: str
    reason: str
    at: int
    bypassed: bool = False
    """Loopy's scheduler has been handed the loop since, and starts it all the same."""


class FailedFiring(Record, frozen=True):
    at: int
    exit_status: int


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
    source_drifted: bool = False
    """Adopt or restore mends this kind. A rebuild mends `changed_output`."""
    drift_hint: str | None = None
    """The ways out of that kind."""
    source_hash: str | None = None
    adopted_by: str | None = None
    """The pending candidate that holds the present hand edit."""
    changed_output: tuple[str, ...] = ()
    stale_siblings: tuple[str, ...] = ()
    compiled: bool = False
    out_of_date: bool
    running: Running | None = None
    attention: tuple[RunSummary, ...] = ()
    """Runs that failed, or that wait for a person."""
    failed_firing: FailedFiring | None = None
    """The latest command under `exec`, if it failed on the active revision."""
    hold: OnHold | None = None
    order: Order | None = None
    notices: tuple[str, ...] = ()
    """What the last change left to do or to know. Only where one loop is asked for."""
    interrupted: Interrupted | None = None
    needs_import: bool = False
    trouble: str | None = None
    """Why the loop could not be inspected."""
    policy: Policy


class LoopReport(Record, frozen=True):
    """A loop after a hold, a release, a keep, or the retiring of a run."""

    loop: LoopRecord
    notices: tuple[str, ...]
