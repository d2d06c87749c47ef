"""The text of any revision, and the difference between two."""

from evolve.comparator.deployment import Deployment
from evolve.comparator.evaluate import evaluate
from evolve.comparator.textdiff import Hunk, hunks
from evolve.lifecycle import events as ev
from evolve.lifecycle.loop import Loop
from evolve.service.copies import base_bytes, candidate_bytes, no_copy, stored_copy
from evolve.service.home import Home
from evolve.service.inspection import ORIGINAL, find_candidate, inspect
from evolve.service.queries.reviews import verdict_fields
from evolve.service.records.candidates import Verdict
from evolve.store.files import BASE
from evolve.store.stream import Stream

INSTALLED = "installed"
"""Names the recorded revision, whatever a hand edit has left on disk."""


class Difference(Verdict, frozen=True, kw_only=True):
    """The gates are those that going from the first revision to the second would raise."""

    diff: tuple[Hunk, ...]


def of_candidate(home: Home, loop_id: str, name: str, context: int = 3) -> tuple[Hunk, ...]:
    with home.database.reading() as stream:
        candidate = find_candidate(stream, inspect(home, stream, loop_id).id, name)
    after = candidate_bytes(home, loop_id, candidate)
    before = b"" if BASE in candidate.proposal.missing else base_bytes(home, loop_id, candidate)
    return hunks(as_text(before), as_text(after), context)


def between(home: Home, loop_id: str, first: str, second: str, context: int = 3) -> Difference:
    with home.database.reading() as stream:
        loop = inspect(home, stream, loop_id)
        before, after = (_revision_bytes(home, stream, loop, name) for name in (first, second))
    evidence = evaluate(before, after, Deployment(loop_id=loop_id))
    return Difference(**verdict_fields(evidence), diff=hunks(as_text(before), as_text(after), context))


def text_of(home: Home, loop_id: str, name: str = INSTALLED) -> str:
    with home.database.reading() as stream:
        return as_text(_revision_bytes(home, stream, inspect(home, stream, loop_id), name))


def _revision_bytes(home: Home, stream: Stream, loop: Loop, name: str) -> bytes:
    if name not in (INSTALLED, ORIGINAL):
        return candidate_bytes(home, loop.id, find_candidate(stream, loop.id, name))
    spec_hash = loop.revision.spec_hash
    if name == ORIGINAL:
        for event in stream.history(loop.id, (ev.Installed,)):
            if isinstance(event.fact, ev.Installed) and event.fact.revision.active is None:
                spec_hash = event.fact.revision.spec_hash
    content = (
        loop.source if spec_hash == loop.disk.source_hash else stored_copy(home, stream, loop.id, spec_hash)
    )
    if content is None:
        raise no_copy(spec_hash)
    return content


def as_text(content: bytes) -> str:
    """For showing only: what is installed is always the stored bytes."""
    return content.decode(errors="backslashreplace")
