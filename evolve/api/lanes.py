"""Decides which request is answered next, in place of waitress's one queue.

Python runs one thread at a time, so a hundred busy ones would starve the one that matters. Requests
therefore wait in lanes that have few threads. Only an approver's decision starts at once, on its own.
"""

import logging
from collections import Counter, deque
from collections.abc import Callable
from threading import Condition, Thread
from typing import Any

from waitress.utilities import Error

from evolve.api.guards import MAX_REQUEST_BYTES
from evolve.api.routes.route import Work

MAX_WAITING = 400
"""In a lane. Each keeps a connection and a body."""
ALWAYS_WAITING = 8
"""A token may have this many in a lane, however full others have made it."""

Task = Callable[[], None]


class Lane:
    """Tokens take turns, and each gets at most half of the threads, so a flood waits behind itself."""

    def __init__(self, threads: int) -> None:
        self._share = threads // 2
        self._waiting: dict[str, deque[Task]] = {}
        """By token, in the order of their turns."""
        self._working: Counter[str] = Counter()
        self._changed = Condition()
        for _ in range(threads):
            Thread(target=self._work, daemon=True).start()

    def has_room(self, token: str) -> bool:
        with self._changed:
            own = len(self._waiting.get(token, ()))
            return own < ALWAYS_WAITING or sum(map(len, self._waiting.values())) < MAX_WAITING

    def add(self, token: str, task: Task) -> None:
        with self._changed:
            self._waiting.setdefault(token, deque()).append(task)
            if self._working[token] < self._share:
                self._changed.notify()

    def _work(self) -> None:
        while True:
            with self._changed:
                while (token := self._whose_turn()) is None:
                    self._changed.wait()
                tasks = self._waiting.pop(token)
                task = tasks.popleft()
                if tasks:
                    self._waiting[token] = tasks
                self._working[token] += 1
                if self._whose_turn() is not None:
                    self._changed.notify()
            _attempt(task)
            with self._changed:
                self._working[token] -= 1

    def _whose_turn(self) -> str | None:
        return next((token for token in self._waiting if self._working[token] < self._share), None)


class TooManyRequests(Error):
    code = 429
    reason = "Too Many Requests"


class Lanes:
    """A task dispatcher for waitress. `sort` gives a request's kind of work, and whose it is."""

    def __init__(self, sort: Callable[[Any], tuple[Work, str]]) -> None:
        self._sort = sort
        self._lanes = {"light": Lane(threads=4), "heavy": Lane(threads=2)}
        self._refusals = Lane(threads=2)
        """For what is refused at a glance, so that no large body is kept waiting."""

    def add_task(self, connection: Any) -> None:
        request = connection.requests[0]
        if not request.error and len(request.body_rcv or "") <= MAX_REQUEST_BYTES:
            work, token = self._sort(request)
            if work == "decision":
                Thread(target=_attempt, args=(connection.service,), daemon=True).start()
                return
            if self._lanes[work].has_room(token):
                self._lanes[work].add(token, connection.service)
                return
            request.error = TooManyRequests("")
        self._refusals.add("", connection.service)


def _attempt(task: Task) -> None:
    try:
        task()
    except BaseException:  # A lane must not lose its thread.
        logging.getLogger("loopyd").exception("a request failed")
