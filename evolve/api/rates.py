"""How fast a named token may add to the record, which nothing ever shrinks."""

import time
from collections.abc import Callable
from math import ceil
from threading import Lock

from evolve.service.limits import TooMany

HOUR = 3600
PROPOSALS_AN_HOUR = 1000
PROPOSAL_BYTES = 8192
"""A larger spec counts as one proposal for each of these that it begins."""
REFUSALS_AN_HOUR = 100


class Quota:
    """A token bucket for each name: an hour's worth may be spent at once, and it comes back evenly."""

    def __init__(self, what: str, an_hour: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._what, self._an_hour, self._clock = what, an_hour, clock
        self._full_at: dict[str, float] = {}
        """By name, when all that it has spent is back."""
        self._lock = Lock()

    def spend(self, name: str, amount: int = 1) -> None:
        with self._lock:
            now = self._clock()
            full_at = max(now, self._full_at.get(name, now)) + amount * HOUR / self._an_hour
            if (seconds := ceil(full_at - (now + HOUR))) > 0:
                raise TooMany(
                    f"too-many-{self._what}",
                    f"`{name}` is past its limit of {self._an_hour:,} {self._what} an hour",
                    retry_after=seconds,
                    hint=f"try again in {seconds} s",
                )
            self._full_at[name] = full_at
