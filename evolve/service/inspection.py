"""Looks up a loop, as the record and the disk have it now, and its candidates."""

from msgspec.structs import replace

from evolve.errors import BadInput, NotFound, Refused, cause_of
from evolve.hashing import digest
from evolve.host.artifact import Artifact
from evolve.host.registry import Entry, is_loop_id
from evolve.lifecycle.candidate import Candidate
from evolve.lifecycle.loop import Disk, Loop
from evolve.lifecycle.state import LoopState
from evolve.lifecycle.values import Revision
from evolve.service.home import Home
from evolve.store import views
from evolve.store.stream import Stream
from evolve.wording import listed

MAX_SUGGESTIONS = 5


def inspect(home: Home, stream: Stream, loop_id: str) -> Loop:
    """Finds an uninstalled loop too, since its history stays."""
    state = stream.state(loop_id) if is_loop_id(loop_id) else LoopState()
    entry = home.registry.entries().get(loop_id)
    revision = revision_of(state, entry)
    if revision is None:
        raise unknown_loop(loop_id)
    return observe(loop_id, state, revision, entry)


def revision_of(state: LoopState, entry: Entry | None) -> Revision | None:
    return state.revision or (Revision(entry.path, entry.target, entry.spec_hash) if entry else None)


def observe(loop_id: str, state: LoopState, revision: Revision, entry: Entry | None) -> Loop:
    """A source that cannot be read is drift, so it stops every change and hides no history."""
    try:
        source = Artifact(revision.path).read_source()
    except OSError as error:
        return Loop(loop_id, state, revision, replace(_disk(None, entry), unreadable=cause_of(error)))
    return Loop(loop_id, state, revision, _disk(None if source is None else digest(source), entry), source)


def _disk(source_hash: str | None, entry: Entry | None) -> Disk:
    if entry is None:
        return Disk(source_hash, None, None)
    return Disk(source_hash, entry.spec_hash, entry.path, entry.scheduler_authority, entry.installed_at)


def unknown_loop(loop_id: str) -> NotFound:
    hint = "see `loopyd list`, or add it with `loopyd install <artifact>`"
    return NotFound("unknown-loop", f"no loop `{loop_id[:128]}` is installed", hint=hint)


def awaits_import(home: Home, loop: Loop) -> bool:
    if loop.state.revision or not (home.root / "revisions" / loop.id).exists():
        return False
    from evolve.host.history import has_history

    return has_history(home.root, loop.id)


def require_imported(home: Home, loop: Loop) -> None:
    if awaits_import(home, loop):
        message = f"`{loop.id}` has history from Loopy's own operator that is not imported yet"
        raise Refused("needs-import", message, hint="run `loopyd audit import`")


def require_changeable(home: Home, loop: Loop) -> None:
    if not loop.installed:
        raise unknown_loop(loop.id)
    require_imported(home, loop)
    if loop.state.interrupted:
        raise Refused(
            "interrupted",
            f"a change to `{loop.id}` was interrupted and is not recovered yet",
            hint="any command that writes recovers it",
        )


def find_candidate(stream: Stream, loop_id: str, name: str) -> Candidate:
    """By its id, or by a unique prefix of its id or of its hash."""
    if name.isascii() and (exact := stream.candidate(loop_id, name)):
        return exact
    matches = (
        views.candidates_named(stream, loop_id, name, MAX_SUGGESTIONS) if name and name.isascii() else []
    )
    if len(matches) > 1:
        message = f"`{name}` is ambiguous: it matches {listed(matches)}"
        raise BadInput("ambiguous-candidate", message, hint="give more of the id")
    if matches and (only := stream.candidate(loop_id, matches[0])):
        return only
    raise NotFound(
        "unknown-candidate",
        f"`{loop_id}` has no candidate `{name[:64]}`",
        hint=f"see `loopyd evolve list {loop_id}`",
    )
