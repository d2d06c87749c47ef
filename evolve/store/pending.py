"""The candidates that wait. A server looks for them once, and from then on only follows the new events."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from threading import Lock

from evolve.lifecycle.candidate import ENDS_WAITING, Waiting
from evolve.store.stream import Stream, type_names

Basis = tuple[str, str | None]
"""A candidate's base hash, and its own if it was adopted: all that its staleness depends on."""

_NEW = """SELECT candidate, seq, proposer, base_hash, CASE WHEN adopted THEN spec_hash END FROM pending
          WHERE loop = ? AND seq > ? ORDER BY seq"""
_PAGE = "SELECT seq, candidate FROM pending WHERE loop = ? AND seq < ? ORDER BY seq DESC LIMIT ?"
_ENDED = (
    "SELECT candidate FROM events WHERE loop = ? AND seq > ? AND type IN (SELECT value FROM json_each(?))"
)


class _Tally:
    def __init__(self) -> None:
        self.head = (0, "")
        self.waiting: dict[str, Waiting] = {}
        self.counts: Counter[Basis] = Counter()

    def catch_up(self, stream: Stream, loop: str, head: tuple[int, str]) -> None:
        execute, since = stream.connection.execute, (loop, self.head[0])
        ended = execute(_ENDED, (*since, type_names(ENDS_WAITING))).fetchall() if self.waiting else []
        new = [Waiting(*row) for row in execute(_NEW, since)]
        self.head = head
        self.counts -= Counter(_basis(self.waiting.pop(name)) for (name,) in ended if name in self.waiting)
        self.counts.update(map(_basis, new))
        self.waiting.update((each.id, each) for each in new)


def _basis(waiting: Waiting) -> Basis:
    return waiting.base_hash, waiting.adopted_hash


class PendingCounts:
    def __init__(self) -> None:
        self._tallies: dict[str, _Tally] = {}
        self._lock = Lock()

    def of(self, stream: Stream, loop: str) -> dict[Basis, int]:
        with self._current(stream, loop) as tally:
            return dict(tally.counts)

    def waiting(self, stream: Stream, loop: str) -> list[Waiting]:
        """Oldest first."""
        with self._current(stream, loop) as tally:
            return list(tally.waiting.values())

    def page(self, stream: Stream, loop: str, before: int, limit: int | None) -> list[tuple[int, str]]:
        """The `seq` and id of each, newest first. A search can stop at a full page, and a tally cannot."""
        if loop not in self._tallies:
            self._tallies[loop] = _Tally()  # For whoever asks again, as a server does.
            return stream.connection.execute(_PAGE, (loop, before, limit or -1)).fetchall()
        earlier = (each for each in reversed(self.waiting(stream, loop)) if each.seq < before)
        return [(each.seq, each.id) for each in islice(earlier, limit)]

    @contextmanager
    def _current(self, stream: Stream, loop: str) -> Iterator[_Tally]:
        head = stream.head()
        with self._lock:
            tally = self._tallies.get(loop) or _Tally()
            if tally.head != head:
                # The chain vouches that this is still the history that was counted.
                if stream.hash_at(tally.head[0]) != tally.head[1]:
                    tally = self._tallies[loop] = _Tally()
                tally.catch_up(stream, loop, head)
            yield tally
