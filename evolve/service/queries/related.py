"""Finds the earlier candidates that decide who wrote a new one, and whether it waits already."""

from collections.abc import Iterator

from evolve.hashing import digest
from evolve.lifecycle.candidate import Candidate
from evolve.lifecycle.decide.proposal import Related
from evolve.lifecycle.loop import Loop
from evolve.lifecycle.merging.line_ends import saved_every_way
from evolve.service.home import Home
from evolve.service.inspection import find_candidate
from evolve.service.queries.drafts import Draft
from evolve.service.queries.reviews import checked_record
from evolve.store import views
from evolve.store.stream import Stream


def related_to(home: Home, stream: Stream, loop: Loop, draft: Draft, source: bytes) -> Related:
    """`source` is the draft as it was merged."""
    # Saving a colleague's text with other line ends does not make it someone else's.
    hashes = {digest(each) for text in {draft.source, source} for each in (text, *saved_every_way(text))}
    found = (each for spec_hash in hashes for each in _proposals_of(stream, loop.id, spec_hash))
    same_text = sorted(found, key=lambda each: each.seq)
    if not (draft.copy_of or draft.adopted):
        return Related(same_text=same_text)

    names = views.waiting_with(stream, loop.id, digest(source), draft.adopted)
    waiting = [find_candidate(stream, loop.id, name) for name in names]
    earlier = find_candidate(stream, loop.id, draft.copy_of) if draft.copy_of else next(iter(waiting), None)
    last = earlier
    while last and last.successor:
        last = stream.candidate(loop.id, last.successor)
    reusable = [
        each for each in (last, *waiting) if each and each.waiting and checked_record(home, loop, each).intact
    ]
    return Related(earlier, None if last is earlier else last, same_text, reusable)


def _proposals_of(stream: Stream, loop_id: str, spec_hash: str) -> Iterator[Candidate]:
    """Newest first, as far as one that lists its authors, since those include all before it."""
    for name in views.same_bytes(stream, loop_id, spec_hash):
        yield (candidate := find_candidate(stream, loop_id, name))
        if candidate.proposal.authors:
            return
