"""Compiled output, and the runs of it."""

from evolve.lifecycle.events.fact import Fact


class Rebuilding(Fact, frozen=True):
    """A rebuild that no change called for. It too may leave the output half written."""

    type = "rebuilding"
    spec_hash: str
    edited_at: int | None = None
    changed_output: tuple[str, ...] = ()


class Rebuilt(Fact, frozen=True):
    type = "rebuilt"
    spec_hash: str
    output: dict[str, str] | None = None
    """The hashes of what it wrote, by file."""


class OutputRecorded(Fact, frozen=True):
    """Output that we did not see built. It has no hashes if it was not shown to be from the source."""

    type = "output-recorded"
    output: dict[str, str]


class RebuildFailed(Fact, frozen=True):
    type = "rebuild-failed"
    spec_hash: str
    cause: str


class RunStarted(Fact, frozen=True):
    type = "run-started"
    spec_hash: str
    inputs_hash: str | None = None


class RunEnded(Fact, frozen=True):
    type = "run-ended"
    started: int
    exit_status: int
    inconclusive: bool = False
    """It tells a trial nothing: the run only waited, was left alone or was locked, or it never began."""


class RunRetired(Fact, frozen=True):
    """The run's folder is now `retired/<run>-<intent>`, beside `runs/`."""

    type = "run-retired"
    reason: str
    run: str
    intent: int


class Unlocked(Fact, frozen=True):
    """A lock or a claim of Loopy's named a process that was no run."""

    type = "unlocked"
    reason: str
    run: str
    pid: int | None = None


class Held(Fact, frozen=True):
    type = "held"
    reason: str
    paused_scheduler: bool = False
    """The loop was taken from Loopy's scheduler, which gets it back on release."""


class Released(Fact, frozen=True):
    type = "released"
    reason: str
