"""Keeps runs and changes apart."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from msgspec.structs import replace

from evolve.errors import LoopydError, Refused, cause_of
from evolve.host.runs import RunFolders
from evolve.host.scheduler import US, Claim
from evolve.lifecycle.loop import Loop
from evolve.service.home import Home, now
from evolve.service.records.loops import Running


def claimant(home: Home, claim: Claim | None) -> Running | None:
    pid = home.scheduler.holder(claim) if claim else None
    return Running("claim", claim.run_id or claim.action, pid) if claim and pid else None


def locked_run(artifact: str) -> Running | None:
    return next((Running("journal-lock", run, pid) for run, pid in RunFolders(artifact).running()), None)


def require_unclaimed(home: Home, loop: Loop) -> None:
    _refuse(loop, claimant(home, home.scheduler.claims().get(loop.id)))


def require_idle(home: Home, loop: Loop) -> None:
    try:
        require_unclaimed(home, loop)
        _refuse(loop, locked_run(loop.revision.path))
    except OSError as error:
        message = f"cannot tell whether `{loop.id}` is running: {cause_of(error)}"
        raise Refused("unreadable-lock", message, hint="mend or remove that file") from None


def _refuse(loop: Loop, running: Running | None) -> None:
    if running:
        holds = "an active scheduler claim" if running.kind == "claim" else "a live journal lock"
        raise Refused(
            "running",
            f"`{loop.id}` is running: run `{running.run_id}` has {holds} (pid {running.pid})",
            hint="try again when that run has finished",
        )


@contextmanager
def claimed(home: Home, loop_id: str, run_id: str, action: str) -> Iterator[Callable[[int], None]]:
    """Enter it under both locks, and leave it outside them. What it yields adds a child's pid."""
    claim = Claim(os.getpid(), run_id, action, now(), by=US)

    def under_locks(edit: Callable[[], None]) -> None:
        # The work must not fail over bookkeeping, and a claim dies with its process anyway.
        with suppress(OSError, LoopydError), home.database.locked(), home.registry.locked():
            edit()

    home.scheduler.claim(loop_id, claim)
    try:
        yield lambda pid: under_locks(lambda: home.scheduler.claim(loop_id, replace(claim, child_pid=pid)))
    finally:
        under_locks(lambda: home.scheduler.release(loop_id))
