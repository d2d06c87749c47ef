"""Lists of candidates, newest first: a loop's, its revisions, and what waits in every loop."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache

from msgspec import Struct
from msgspec.structs import replace

from evolve.lifecycle.loop import Loop
from evolve.lifecycle.values import Status
from evolve.service.home import Home
from evolve.service.inspection import find_candidate, inspect
from evolve.service.queries.reviews import checked_record, listed
from evolve.service.records import Record
from evolve.service.records.candidates import Brief, CandidateRecord
from evolve.store import views
from evolve.store.files import BASE, CANDIDATE, EVIDENCE, candidate_file
from evolve.store.stream import Stream

LONGEST_SUMMARY = 80
LONGEST_REASON = 60


class Briefs(Record, frozen=True):
    candidates: list[Brief]
    next: int | None = None


class Inbox(Record, frozen=True):
    candidates: list[Brief]
    total: int
    next: int | None = None


class Page(Struct, frozen=True):
    """The ids are read at once, and the records only as they are asked for, so a long list is never held."""

    home: Home
    stream: Stream
    loop: Loop
    ids: list[str]
    next: int | None

    def record(self, candidate_id: str) -> CandidateRecord:
        return checked_record(self.home, self.loop, find_candidate(self.stream, self.loop.id, candidate_id))

    def files_of(self, candidate_id: str) -> list[str]:
        folder = f"{self.home.root}/{candidate_file(self.loop.id, candidate_id, '')}"
        return [folder + EVIDENCE, folder + CANDIDATE, folder + BASE]

    def versions(self) -> Iterator[tuple[object, ...]]:
        """For each id, all that its record depends on but its files."""
        loop = self.loop
        standing = (loop.revision.spec_hash, loop.disk.source_hash, loop.state.interrupted)
        return ((latest, standing) for latest in views.latest_hashes(self.stream, loop.id, self.ids))


@contextmanager
def page(
    home: Home, loop_id: str, *, limit: int | None, status: Status | None = None, before: int | None = None
) -> Iterator[Page]:
    with home.database.reading() as stream:
        loop = inspect(home, stream, loop_id)
        found = listed(home, stream, loop, status, before, limit and limit + 1)
        yield Page(home, stream, loop, [name for _, name in found[:limit]], _next(found, limit))


def revisions(home: Home, loop_id: str, *, limit: int, before: int | None = None) -> Briefs:
    """Every candidate that was ever activated, in the order of that."""
    with home.database.reading() as stream:
        loop = inspect(home, stream, loop_id)
        found = views.activated(stream, loop_id, before, limit + 1)
        return Briefs([_brief_of(home, stream, loop, name) for _, name in found[:limit]], _next(found, limit))


def inbox(home: Home, sees: Callable[[str], bool], *, limit: int, before: int | None = None) -> Inbox:
    """What waits in the installed loops that the caller may see."""
    with home.database.reading() as stream:
        waiting = [
            (each.seq, loop_id, each.id)
            for loop_id in filter(sees, views.installed_loops(stream))
            for each in home.pending.waiting(stream, loop_id)
        ]
        found = sorted((each for each in waiting if each[0] < (before or views.NEWEST)), reverse=True)
        loop_of = cache(lambda loop_id: inspect(home, stream, loop_id))
        briefs = [_brief_of(home, stream, loop_of(loop_id), name) for _, loop_id, name in found[:limit]]
    return Inbox(briefs, len(waiting), _next(found, limit))


def brief(record: CandidateRecord) -> Brief:
    shared = {name: getattr(record, name) for name in Brief.__struct_fields__ if hasattr(record, name)}
    return replace(
        Brief(**shared),
        summary=_cut(record.summary, LONGEST_SUMMARY),
        reason=record.reason and _cut(record.reason, LONGEST_REASON),
        reason_by=None if record.reason_by == record.proposer else record.reason_by,
        takes_back=bool(record.undoes),
    )


def _brief_of(home: Home, stream: Stream, loop: Loop, name: str) -> Brief:
    return brief(checked_record(home, loop, find_candidate(stream, loop.id, name)))


def _next(found: Sequence[tuple[int, *tuple[str, ...]]], limit: int | None) -> int | None:
    return found[limit - 1][0] if limit and len(found) > limit else None


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}…"
