"""The one protocol that changes a loop on disk.

A rename and a commit cannot share a transaction, so the intent is recorded first. Whatever stops us after
that, the next writer can tell from the source alone which way to finish (see recovery.py).
"""

import sqlite3
from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from evolve.disk import read_file, remove_file, replace_file
from evolve.errors import LoopydError, Refused, Unavailable, cause_of
from evolve.hashing import digest
from evolve.host.artifact import Artifact
from evolve.host.pointer import pointer_path, require_readable
from evolve.lifecycle import events as ev
from evolve.lifecycle.loop import Loop
from evolve.lifecycle.outcome import completion, writes_source
from evolve.service.home import Home
from evolve.service.protocol.publish import registry_is_as_found, update_pointer, update_registry
from evolve.service.protocol.session import Session
from evolve.store.files import kept_file


class Plan(Struct, frozen=True):
    intent: ev.Intent
    candidate: str | None = None
    content: bytes | None = None
    """The new source, for an intent that writes one."""
    keep: bytes | None = None
    """Bytes to copy to the store first."""
    new_trigger: bool = False


def switch(session: Session, loop: Loop, plan: Plan) -> None:
    """Needs the registry lock, held since `loop` was inspected."""
    if writes_source(plan.intent):
        require_readable(pointer_path(session.home.root, loop.id))
    kept = None if plan.keep is None else digest(plan.keep)
    copies = {kept_file(loop.id, kept): plan.keep} if kept and plan.keep is not None else {}
    intent = replace(
        plan.intent,
        found_source=loop.disk.source_hash,
        found_registry=loop.disk.registry_hash,
        kept=kept,
        unsettled=tuple(session.recovery.stuck),
    )
    seq = session.append(loop.id, ev.NewEvent(intent, plan.candidate), files=copies)

    undo: list[Callable[[], None]] = []
    try:
        _write(session.home, loop, intent, plan.content, undo)
    except (OSError, LoopydError) as error:
        # The source goes back last: if any of this fails, the intent stays open, and recovery follows it.
        for step in reversed(undo):
            step()
        session.append(loop.id, ev.NewEvent(ev.Failed(seq, cause_of(error)), plan.candidate))
        raise Unavailable(
            "change-failed",
            f"could not change `{loop.id}`: {cause_of(error)}",
            hint="everything is as it was; mend the cause and try again",
        ) from error
    try:
        session.append(loop.id, *completion(loop.state.revision, intent, plan.candidate, seq))
    except sqlite3.Error as error:  # It may be durable all the same, so nothing is put back.
        raise Unavailable(
            "not-recorded",
            f"the change to `{loop.id}` is in place, but recording that failed: {error}",
            hint="mend that; the next command that writes completes the record",
        ) from error


def _write(
    home: Home, loop: Loop, intent: ev.Intent, content: bytes | None, undo: list[Callable[[], None]]
) -> None:
    if content is not None and content != loop.source:
        if Artifact(loop.revision.path).read_source() != loop.source:
            raise Refused("drifted", "the source changed during the decision")
        undo.append(partial(_put_source_back, loop, content))
        Artifact(loop.revision.path).write_source(content)

    if not registry_is_as_found(home, loop.id, intent):
        raise Refused("drifted", "the registry changed during the decision")
    undo.append(_snapshot(home.registry.path))
    update_registry(home, loop.id, intent)
    undo.append(_snapshot(pointer_path(home.root, loop.id)))
    update_pointer(home, loop.id, intent)


def _put_source_back(loop: Loop, written: bytes) -> None:
    if Artifact(loop.revision.path).read_source() == written:
        Artifact(loop.revision.path).write_source(loop.source)


def _snapshot(path: Path) -> Callable[[], None]:
    before = read_file(path)

    def put_back() -> None:
        if before is None:
            remove_file(path)
        elif read_file(path) != before:
            replace_file(path, before)

    return put_back
