"""What every writer does first: finish whatever an earlier one left undone."""

from contextlib import suppress

from msgspec import Struct

from evolve.disk import remove_file, temporary_for
from evolve.errors import LoopydError, cause_of
from evolve.hashing import digest
from evolve.host.artifact import Artifact
from evolve.host.pointer import pointer_path
from evolve.lifecycle import events as ev
from evolve.lifecycle.outcome import completion, recovery, writes_source
from evolve.lifecycle.values import Caller, Revision
from evolve.service.home import Home, now
from evolve.service.protocol.publish import finish, update_registry
from evolve.store.backlog import finish_abandoned
from evolve.store.stream import Stream

INTERRUPTED = "interrupted before the source was replaced"


class Recovery(Struct):
    stuck: dict[str, str] = {}
    """By loop, why an intent could not be settled."""


def recover(home: Home, stream: Stream, caller: Caller) -> Recovery:
    """One loop's trouble never blocks another."""
    _discard_unnamed_files(home, stream, caller)
    with suppress(OSError):  # A file that cannot go stops no rollback, and `audit verify` tells of it.
        finish_abandoned(home.files)
    with suppress(OSError):
        home.registry.lock.sweep(home.registry.path, home.scheduler.path)
    done = Recovery()
    for loop_id in stream.maybe_interrupted():
        state = stream.state(loop_id)
        if (event := state.interrupted) and (intent := state.intent):
            try:
                result = _recover_loop(home, stream, caller, event, intent, state.revision)
            except (OSError, LoopydError) as error:
                done.stuck[loop_id] = cause_of(error)
                continue
            home.tell(f"recovered `{loop_id}` from an interrupted `{intent.type}` by {event.actor}: {result}")
    return done


def _recover_loop(
    home: Home, stream: Stream, caller: Caller, event: ev.Event, intent: ev.Intent, before: Revision | None
) -> str:
    loop_id, source_hash = event.loop or "", None
    if writes_source(intent):
        artifact = Artifact(intent.revision.path)
        artifact.clean_up()
        remove_file(temporary_for(pointer_path(home.root, loop_id)))
        source = artifact.read_source()
        source_hash = None if source is None else digest(source)

    result = recovery(intent, source_hash)
    if result == "finished":
        update_registry(home, loop_id, intent, [])
        finish(home, loop_id, intent, event.seq, [])
        events = completion(before, intent, event.candidate, event.seq)
    elif result == "failed":
        events = [ev.NewEvent(ev.Failed(event.seq, INTERRUPTED), event.candidate)]
    else:
        events = [ev.NewEvent(ev.Abandoned(event.seq, source_hash), event.candidate)]

    # The outcome belongs to whoever decided it; only the recovery belongs to this caller.
    with stream.transaction():
        stream.append(loop_id, caller, now(), [ev.NewEvent(ev.Recovered(event.seq, result), event.candidate)])
        stream.append(loop_id, Caller(event.actor, event.os_user, event.surface), now(), events)
    return result


def _discard_unnamed_files(home: Home, stream: Stream, caller: Caller) -> None:
    unnamed = home.files.unnamed()
    if unnamed is None:
        return
    if unnamed.seq == stream.head()[0] + 1:
        # Taking the number first makes sure that a commit which only seemed to fail can never come back.
        stream.append(None, caller, now(), [ev.NewEvent(ev.Discarded(unnamed.files))])
    for event in stream.events("seq = ?", unnamed.seq):
        if isinstance(event.fact, ev.Discarded | ev.Redacted):
            home.files.remove(event.fact.files)
    home.files.forget_unnamed()
