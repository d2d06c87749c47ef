"""Deletes the files of a candidate that held a secret. The events stay: they never held it."""

from evolve.host.history import RECORD
from evolve.lifecycle import events as ev
from evolve.lifecycle.decide import require_redactable
from evolve.lifecycle.values import Caller
from evolve.service.home import Home
from evolve.service.records import Record
from evolve.service.session import Attempt, deciding
from evolve.service.site import find_candidate, inspect, require_imported
from evolve.store import views
from evolve.store.files import BASE, CANDIDATE, EVIDENCE, candidate_file, kept_file
from evolve.store.stream import Stream


class Redaction(Record, frozen=True):
    candidate: str
    files: tuple[str, ...]
    notices: tuple[str, ...]


def redact(home: Home, caller: Caller, loop_id: str, name: str, reason: str) -> Redaction:
    with deciding(home, caller, Attempt("redact", loop_id, reason, name)) as (session, reason):
        stream = session.stream
        site = inspect(home, stream, loop_id)
        require_imported(home, site)
        candidate = find_candidate(stream, loop_id, name)
        require_redactable(candidate)
        spec_hash = candidate.proposal.spec_hash

        files = [candidate_file(loop_id, candidate.id, each) for each in (BASE, CANDIDATE, EVIDENCE)]
        extras = [candidate_file(loop_id, candidate.id, RECORD)]
        if spec_hash not in _installed_hashes(stream, loop_id):
            extras.append(kept_file(loop_id, spec_hash))  # The same bytes, kept as a hand edit.
        names = (*files, *(extra for extra in extras if (home.root / extra).exists()))
        with home.files.removing(stream.head()[0] + 1, names):
            session.append(loop_id, ev.Draft(ev.Redacted(reason, names), candidate.id))

        notices = [
            f"`{holder}` holds the same bytes{' as its base' if is_base else ''}: redact it too"
            for holder, is_base in views.holders_of(stream, loop_id, spec_hash)
            if (home.root / candidate_file(loop_id, holder, BASE if is_base else CANDIDATE)).exists()
        ]
    if site.found.source_hash == spec_hash:
        notices.append(f"the same bytes are still the source in `{site.revision.path}`")
    return Redaction(candidate.id, names, tuple(notices))


def _installed_hashes(stream: Stream, loop_id: str) -> set[str]:
    facts = (event.fact for event in stream.history(loop_id, (ev.Installed,)))
    return {fact.revision.spec_hash for fact in facts if isinstance(fact, ev.Installed)}
