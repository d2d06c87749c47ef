"""What every writer does first: finish whatever an earlier one left undone."""

from contextlib import suppress

from evolve.disk import draft_of, remove_file
from evolve.errors import LoopydError
from evolve.hashing import digest
from evolve.host.artifact import Artifact
from evolve.host.pointer import pointer_path
from evolve.lifecycle import events as ev
from evolve.lifecycle.outcome import completion, recovery, writes_source
from evolve.lifecycle.values import Caller, Revision
from evolve.service.home import Home, now
from evolve.service.publish import registry_is_as_found, update_pointer, update_registry
from evolve.store.stream import Stream

INTERRUPTED = "interrupted before the source was replaced"


def recover(home: Home, stream: Stream, caller: Caller) -> tuple[str, ...]:
    """Returns the loops that could not be recovered: one loop's trouble never blocks another."""
    _discard_unnamed_files(home, stream, caller)
    with suppress(OSError):
        home.registry.sweep()
        home.scheduler.sweep()
    unsettled = []
    for loop_id in stream.maybe_interrupted():
        loop = stream.loop(loop_id)
        if loop.interrupted and isinstance(intent := loop.interrupted.fact, ev.Intent):
            try:
                with home.registry.locked():
                    _finish(home, stream, caller, loop.interrupted, intent, loop.revision)
            except (OSError, LoopydError):
                unsettled.append(loop_id)
    return tuple(unsettled)


def _finish(
    home: Home, stream: Stream, caller: Caller, event: ev.Event, intent: ev.Intent, before: Revision | None
) -> None:
    loop_id, source_hash = event.loop or "", None
    if writes_source(intent):
        artifact = Artifact(intent.revision.path)
        artifact.settle()
        remove_file(draft_of(pointer_path(home.root, loop_id)))
        source = artifact.read_source()
        source_hash = None if source is None else digest(source)

    result = recovery(intent, source_hash)
    if result == "finished":
        if registry_is_as_found(home, loop_id, intent):
            update_registry(home, loop_id, intent)
        update_pointer(home, loop_id, intent)
        drafts = completion(before, intent, event.candidate, event.seq)
    elif result == "failed":
        drafts = [ev.Draft(ev.Failed(event.seq, INTERRUPTED), event.candidate)]
    else:
        drafts = [ev.Draft(ev.Abandoned(event.seq, source_hash), event.candidate)]

    # The outcome belongs to whoever decided it; only the recovery belongs to this caller.
    with stream.transaction():
        stream.append(loop_id, caller, now(), [ev.Draft(ev.Recovered(event.seq, result), event.candidate)])
        stream.append(loop_id, Caller(event.actor, event.os_user, event.surface), now(), drafts)


def _discard_unnamed_files(home: Home, stream: Stream, caller: Caller) -> None:
    unnamed = home.files.unnamed()
    if unnamed is None:
        return
    if unnamed.seq == stream.head()[0] + 1:
        # Taking the number first makes sure that a commit which only seemed to fail can never come back.
        stream.append(None, caller, now(), [ev.Draft(ev.Discarded(unnamed.files))])
    for event in stream.events("seq = ?", unnamed.seq):
        if isinstance(event.fact, ev.Discarded | ev.Redacted):
            home.files.remove(event.fact.files)
    home.files.forget_unnamed()
