"""The one protocol that changes a loop on disk.

A rename and a commit cannot share a transaction, so the intent is recorded first. Whatever stops us after
that, the next writer can tell from the source alone which way to finish (see recovery.py).
"""

import sqlite3
from functools import partial

from msgspec.structs import replace

from evolve.errors import LoopydError, Refused, Unavailable, cause_of
from evolve.host.artifact import Artifact
from evolve.host.pointer import pointer_path, read_pointer
from evolve.lifecycle import events as ev
from evolve.lifecycle.decide.plan import Plan
from evolve.lifecycle.loop import Loop
from evolve.lifecycle.outcome import completion, writes_source
from evolve.service.protocol.publish import Undo, finish, update_registry
from evolve.service.protocol.session import Session
from evolve.store.files import kept_file


def switch(session: Session, loop: Loop, plan: Plan) -> int:
    """Returns the number of the intent."""
    home, intent = session.home, replace(plan.intent, unsettled=tuple(session.recovery.stuck))
    # What is sure to stop the change halfway had better stop it before it begins.
    if writes_source(intent):
        read_pointer(pointer_path(home.root, loop.id))
    home.registry.lock.await_free(meanwhile=session.while_waiting)
    copies = {kept_file(loop.id, intent.kept): plan.keep} if intent.kept and plan.keep is not None else {}
    seq = session.append(loop.id, ev.NewEvent(intent, plan.candidate), files=copies)

    undo: Undo = []
    try:
        _write_source(loop, plan.content, undo)
        if not update_registry(home, loop.id, intent, undo):
            raise Refused("drifted", "the registry changed during the decision")
        finish(home, loop.id, intent, seq, undo)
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
    return seq


def _write_source(loop: Loop, content: bytes | None, undo: Undo) -> None:
    if content is not None and content != loop.source:
        artifact = Artifact(loop.revision.path)
        if artifact.read_source() != loop.source:
            raise Refused("drifted", "the source changed during the decision")
        undo.append(partial(_put_source_back, loop, content))
        artifact.write_source(content)


def _put_source_back(loop: Loop, written: bytes) -> None:
    if Artifact(loop.revision.path).read_source() == written:
        Artifact(loop.revision.path).write_source(loop.source)
