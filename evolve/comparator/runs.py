"""All that the comparator learns about a loop's runs: numbers, flags and fixed words, never journal text."""

from typing import Literal

from msgspec import Struct

RECENT_RUNS = 5

RunStatus = Literal["completed", "failed", "stopped", "paused", "waiting", "uncertain", "unknown"]
Integrity = Literal[
    "locked", "missing", "unreadable", "corrupt", "truncated", "version-skew", "torn-tail", "verified"
]


class RunSummary(Struct, frozen=True, kw_only=True, rename="camel"):
    run_id: str
    status: RunStatus
    integrity: Integrity
    iteration: int = 0
    tokens: int = 0
    usd: float = 0.0
    started_at: int | None = None
    updated_at: int | None = None
    last_event_at: int | None = None
    """Unlike `updated_at`, it stays put when a firing finds nothing to do."""
    capped: bool = False
    """It stands at a cap, whatever the cap's action."""
    resumable: bool = False
    mid_iteration: bool = False
    """It can resume, and would replay the effects of an iteration that it did not finish."""

    @property
    def may_lack_key(self) -> bool:
        """Not even its first event verifies, as when it was written under another `LOOPY_JOURNAL_KEY`."""
        return self.integrity == "corrupt" and self.started_at is None

    @property
    def damaged(self) -> bool:
        """Loopy's runtime refuses such a journal."""
        return self.integrity in ("corrupt", "truncated") and not self.may_lack_key


class Unfinished(Struct, frozen=True, rename="camel"):
    """Two counts over all runs."""

    resumable: int = 0
    mid_iteration: int = 0


class ResumeRisk(Struct, frozen=True, rename="camel"):
    """Which unfinished runs a change would break. Stored, so that activation can check again cheaply."""

    resumable: bool = False
    mid_iteration: bool = False

    def __bool__(self) -> bool:
        return self.resumable or self.mid_iteration

    def strikes(self, runs: Unfinished | RunSummary) -> bool:
        return (self.resumable and runs.resumable > 0) or (self.mid_iteration and runs.mid_iteration > 0)


class Runs(Struct, frozen=True, rename="camel"):
    recent_runs: tuple[RunSummary, ...] = ()
    total_runs: int = 0
    unfinished: Unfinished | None = None
    """Counting looks at every run, so it is done only for a change with a `ResumeRisk`."""
