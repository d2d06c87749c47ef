"""Shares the processor between requests.

Every request has a thread, but Python runs one thread at a time, so a hundred busy ones would starve the one
that matters. All but a few therefore sleep until their turn. An approver's decision needs no turn.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from threading import Lock, Semaphore

from evolve.service.limits import TooMany

MAX_QUEUED = 400
ALWAYS_QUEUED = 8
"""A token may have this many requests in the queue, however full others have made it."""


class Turns:
    """A token gets at most half of the turns, and queues behind itself first, so it crowds out nobody."""

    def __init__(self, at_once: int) -> None:
        self._share = at_once // 2
        self._all = Semaphore(at_once)
        self._of_token: dict[str, Semaphore] = {}

    @contextmanager
    def turn(self, token: str) -> Iterator[None]:
        own = self._of_token.get(token) or self._of_token.setdefault(token, Semaphore(self._share))
        with own, self._all:
            yield

    def paced(self, token: str, chunks: Iterable[bytes]) -> Iterator[bytes]:
        """Each chunk is made in a turn and sent outside it, so a client that does not read holds none."""
        remaining = iter(chunks)
        while True:
            with self.turn(token):
                chunk = next(remaining, None)
            if chunk is None:
                return
            yield chunk


class Queue:
    """Counts the requests that have a turn or wait for one, since each keeps a thread and a connection."""

    def __init__(self) -> None:
        self._of_token: Counter[str] = Counter()
        self._lock = Lock()

    @contextmanager
    def place(self, token: str) -> Iterator[None]:
        with self._lock:
            if self._of_token[token] >= ALWAYS_QUEUED and self._of_token.total() >= MAX_QUEUED:
                message = f"{MAX_QUEUED} requests are waiting already"
                raise TooMany("too-many-requests", message, retry_after=1, hint="send fewer at once")
            self._of_token[token] += 1
        try:
            yield
        finally:
            with self._lock:
                self._of_token[token] -= 1
