"""Compiled output, and the runs of it."""

from evolve.lifecycle.events.fact import Fact


class Rebuilding(Fact, frozen=True):
    """A rebuild that no change called for. It too may leave the output half written."""

    type = "rebuilding"
    spec_hash: str


class Rebuilt(Fact, frozen=True):
    type = "rebuilt"
    spec_hash: str


class RebuildFailed(Fact, frozen=True):
    type = "rebuild-failed"
    spec_hash: str
    cause: str


class RunStarted(Fact, frozen=True):
    type = "run-started"
    spec_hash: str


class RunEnded(Fact, frozen=True):
    type = "run-ended"
    started: int
    exit_status: int
