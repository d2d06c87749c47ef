"""Counts undecided candidates. A server counts once, and from then on only follows the new events."""

from collections import Counter
from threading import Lock

from evolve.store.stream import Stream

Basis = tuple[str, str | None]
"""A candidate's base hash, and its own if it was adopted: all that its staleness depends on."""

_NEW = """SELECT candidate, base_hash, CASE WHEN adopted THEN spec_hash END FROM pending
          WHERE loop = ? AND seq > ?"""
_SETTLED = "SELECT candidate FROM events WHERE type IN ('activated', 'rejected') AND loop = ? AND seq > ?"


class _Tally:
    def __init__(self) -> None:
        self.head = (0, "")
        self.undecided: dict[str, Basis] = {}
        self.counts: Counter[Basis] = Counter()

    def catch_up(self, stream: Stream, loop: str) -> None:
        since = (loop, self.head[0])
        settled = stream.connection.execute(_SETTLED, since).fetchall() if self.undecided else []
        new = stream.connection.execute(_NEW, since).fetchall()
        self.head = stream.head()
        self.counts -= Counter(self.undecided.pop(name) for (name,) in settled if name in self.undecided)
        for name, base_hash, adopted_hash in new:
            self.undecided[name] = base_hash, adopted_hash
            self.counts[base_hash, adopted_hash] += 1


class PendingCounts:
    def __init__(self) -> None:
        self._tallies: dict[str, _Tally] = {}
        self._lock = Lock()

    def of(self, stream: Stream, loop: str) -> dict[Basis, int]:
        with self._lock:
            tally = self._tallies.get(loop)
            # The chain vouches that this is still the history that was counted.
            if tally is None or stream.hash_at(tally.head[0]) != tally.head[1]:
                tally = self._tallies[loop] = _Tally()
            tally.catch_up(stream, loop)
            return dict(tally.counts)
