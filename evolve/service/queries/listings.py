"""Lists of candidates, newest first: a loop's, its revisions, and what waits in every loop."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache

from msgspec import Struct

from evolve.lifecycle.loop import Loop
from evolve.lifecycle.values import Status
from evolve.service.home import Home
from evolve.service.inspection import find_candidate, inspect
from evolve.service.queries.reviews import checked_record, listed_ids
from evolve.service.records import Record
from evolve.service.records.briefs import Brief, brief
from evolve.service.records.candidates import CandidateRecord
from evolve.store import views
from evolve.store.stream import Stream

SETTLED_NS = 20_000_000
"""A file's clock moves in ticks, so two writes that follow closely can leave the same times."""

Version = tuple[object, ...] | None
"""Equal for as long as a candidate's record is. None while its files are too new to tell."""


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

    def versions(self) -> Iterator[Version]:
        """For each id. It costs three `stat` calls, where a record costs reading and hashing three files."""
        loop, state, settled = self.loop, self.loop.state, time.time_ns() - SETTLED_NS
        hashes = loop.revision.spec_hash, loop.disk.source_hash
        loop_state = (hashes, loop.scheduled_by_loopy, state.interrupted, state.fixtures)
        latest_events = views.latest_hashes(self.stream, loop.id, self.ids)
        for latest, stamps in zip(latest_events, self.home.files.stamps(loop.id, self.ids), strict=True):
            yield (latest, loop_state, stamps) if max(stamps)[0] < settled else None


@contextmanager
def page(
    home: Home, loop_id: str, *, limit: int | None, status: Status | None = None, before: int | None = None
) -> Iterator[Page]:
    with home.database.reading() as stream:
        loop = inspect(home, stream, loop_id)
        found = listed_ids(home, stream, loop, status, before, limit and limit + 1)
        yield Page(home, stream, loop, [name for _, name in found[:limit]], _next(found, limit))


def revisions(home: Home, loop_id: str, *, limit: int, before: int | None = None) -> Briefs:
    """Every candidate that was ever activated, in the order of that."""
    with home.database.reading() as stream:
        loop = inspect(home, stream, loop_id)
        found = views.activated(stream, loop_id, before, limit + 1)
        return Briefs([_brief_of(home, stream, loop, name) for _, name in found[:limit]], _next(found, limit))


def inbox(
    home: Home,
    sees: Callable[[str], bool],
    *,
    limit: int,
    before: int | None = None,
    per_loop: int | None = None,
) -> Inbox:
    """What waits in the installed loops that the caller may see. `per_loop` keeps only each one's newest."""
    with home.database.reading() as stream:
        waiting = {
            name: home.pending.waiting(stream, name) for name in filter(sees, views.installed_loops(stream))
        }
        listed = (
            (each.seq, loop_id, each.id)
            for loop_id, its_own in waiting.items()
            for each in its_own[::-1][:per_loop]
        )
        found = sorted((each for each in listed if each[0] < (before or views.NEWEST)), reverse=True)
        loop_of = cache(lambda loop_id: inspect(home, stream, loop_id))
        briefs = [_brief_of(home, stream, loop_of(loop_id), name) for _, loop_id, name in found[:limit]]
    return Inbox(briefs, sum(map(len, waiting.values())), _next(found, limit))


def _brief_of(home: Home, stream: Stream, loop: Loop, name: str) -> Brief:
    return brief(checked_record(home, loop, find_candidate(stream, loop.id, name)))


def _next(found: Sequence[tuple[int, *tuple[str, ...]]], limit: int | None) -> int | None:
    return found[limit - 1][0] if limit and len(found) > limit else None
