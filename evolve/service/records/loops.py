"""A loop, and a decision about it."""

from typing import Literal

from evolve.lifecycle.values import Policy
from evolve.service.records import Record
from evolve.service.records.candidates import CandidateRecord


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
