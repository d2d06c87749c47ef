"""Deletes the files of a candidate that held a secret. The events stay: they never held it."""

from evolve.host.history import RECORD
from evolve.lifecycle import events as ev
from evolve.lifecycle.decide.redaction import require_redactable
from evolve.lifecycle.values import Caller
from evolve.service.home import Home
from evolve.service.inspection import find_candidate, inspect, require_imported
from evolve.service.protocol.session import Attempt, deciding
from evolve.service.records import Record
from evolve.store import views
from evolve.store.files import BASE, CANDIDATE, EVIDENCE, candidate_file, kept_file
from evolve.store.stream import Stream


class Redaction(Record, frozen=True):
    redacted: str
    """The candidate, or the hash of a hand edit."""
    files: tuple[str, ...]
    notices: tuple[str, ...]


def redact(home: Home, caller: Caller, loop_id: str, name: str, reason: str) -> Redaction:
    """`name` is a candidate, or the whole hash of a hand edit that a restore kept."""
    with deciding(home, caller, Attempt("redact", loop_id, reason, name)) as (session, reason):
        stream = session.stream
        loop = inspect(home, stream, loop_id)
        require_imported(home, loop)
        edits = _kept_edits(stream, loop_id)
        candidate = None if name in edits else find_candidate(stream, loop_id, name)
        spec_hash = candidate.proposal.spec_hash if candidate else name

        files = [kept_file(loop_id, spec_hash)] if spec_hash in edits else []
        if candidate:
            require_redactable(candidate)
            files += [
                candidate_file(loop_id, candidate.id, each) for each in (BASE, CANDIDATE, EVIDENCE, RECORD)
            ]
        with home.files.removing(stream.head()[0] + 1, tuple(files)):
            session.append(
                loop_id, ev.NewEvent(ev.Redacted(reason, tuple(files)), candidate.id if candidate else None)
            )

        notices = [
            f"`{holder}` holds the same bytes{' as its base' if is_base else ''}: redact it too"
            for holder, is_base in views.holders_of(stream, loop_id, spec_hash)
            if (home.root / candidate_file(loop_id, holder, BASE if is_base else CANDIDATE)).exists()
        ]
    if loop.disk.source_hash == spec_hash:
        notices.append(f"the same bytes are still the source in `{loop.revision.path}`")
    return Redaction(candidate.id if candidate else name, tuple(files), tuple(notices))


def _kept_edits(stream: Stream, loop_id: str) -> set[str | None]:
    """The kept bytes that nothing needs: overwritten sources that are no fixture or installed spec."""
    edits: set[str | None] = set()
    needed: set[str] = set()
    for event in stream.history(loop_id, (ev.Restoring, ev.RollingBack, ev.Installed, ev.FixturesSet)):
        match event.fact:
            case ev.Intent(kept=kept):
                edits.add(kept)
            case ev.Installed(revision=revision):
                needed.add(revision.spec_hash)
            case ev.FixturesSet(fixtures=fixtures):
                needed.update(fixtures.values())
    return edits - needed
