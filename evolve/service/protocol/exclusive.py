"""Gives one request a loop to itself: to decide, and then to run or to rebuild.

Facts are gathered under the loop's own lock alone, so a slow loop delays no other. The write lock is taken
only to see that they still hold, and to act on them.
"""

import os
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Self, TypeVar

from evolve.errors import LoopydError, Refused, Unavailable
from evolve.lifecycle.decide.plan import Busy, busy
from evolve.lifecycle.loop import Loop
from evolve.lifecycle.values import Caller, Running
from evolve.service.claims import loopys_claims
from evolve.service.home import Home, now
from evolve.service.inspection import find_candidate, inspect, require_changeable
from evolve.service.protocol.facts import LoopFacts
from evolve.service.protocol.refusals import end_streaks
from evolve.service.protocol.session import Attempt, Session, require_present, writing
from evolve.store.claims import Claims
from evolve.store.stream import Stream

LOCK_SECONDS = 30
"""How long to wait behind other decisions about the same loop."""
PAUSE_SECONDS = 0.05
MOST_TRIES = 5

Ruling = TypeVar("Ruling")
Result = TypeVar("Result")


class Exclusive:
    """While a request waits for a run to end, it holds the loop's lock, so no new run starts."""

    def __init__(self, home: Home, caller: Caller, attempt: Attempt, wait_ms: int = 0) -> None:
        self.home, self.caller, self.attempt = home, caller, attempt
        self.claims = Claims(home.root, attempt.loop)
        self._wait_until = time.monotonic() + wait_ms / 1000
        self._lock = ExitStack()
        self._shown = False
        self._descriptor: int | None = None

    def __enter__(self) -> Self:
        self.home.database.require_owner()
        if self.attempt.loop not in self.home.registry.entries():  # No files for a loop that is not one.
            with self.home.database.reading() as stream:
                inspect(self.home, stream, self.attempt.loop)
        patience, tries = max(self._wait_until, time.monotonic() + LOCK_SECONDS), 0
        while (descriptor := self.claims.try_lock()) is None:
            self._pause(min(PAUSE_SECONDS, 0.002 * (tries := tries + 1)))
            # Whoever holds the lock may be waiting for a run that we would not wait for.
            if tries % 10 == 0 and time.monotonic() > self._wait_until and (found := self._running()):
                raise busy(self.attempt.loop, found)
            if time.monotonic() > patience:
                message = f"waited {LOCK_SECONDS} s for another decision about `{self.attempt.loop}`"
                raise Unavailable("busy", message, hint="try again when that has finished")
        self._lock.callback(os.close, descriptor)
        return self

    def __exit__(self, *_error: object) -> None:
        with self._lock:
            try:
                self._withdraw()  # First, while the copy is still sure to be ours.
            finally:
                if self._descriptor is not None:
                    os.close(self._descriptor)

    def decide(
        self, rules: Callable[[LoopFacts], Ruling], act: Callable[[Session, Loop, Ruling], Result]
    ) -> Result:
        """`act` may raise `Busy`, but only before it writes."""
        while True:
            try:
                return self._decide(rules, act)
            except Busy:
                if not self._await_idle():
                    raise

    def show_to_loopy(self, loop: Loop, run_id: str, *, claiming: bool) -> None:
        """Copies our claim to `scheduler.json`, where that does more good than harm. Needs the write lock.

        Loopy's daemon dies if it starts a loop that is half changed, so a loop of its own always gets the
        copy. It also dies if it meets us holding `registry.lock`, so while it has any, no other loop does.
        """
        home = self.home
        beside_it = any(each.scheduler_authority == "operator" for each in home.registry.entries().values())
        wanted = loop.disk.scheduler_authority == "operator" or (claiming and not beside_it)
        if wanted and not self._shown and loopys_claims(home)[1] is None:
            home.registry.lock.await_free(meanwhile=home.require_not_stopping)
            self._shown = True  # Already, since a write that reports an error may have happened.
            if rival := home.scheduler.announce(loop.id, run_id, self.attempt.action, now()):
                self._shown = False
                raise busy(loop.id, rival)

    def claim(self, loop: Loop, run_id: str) -> None:
        """For work that follows the decision. Needs the write lock."""
        self.show_to_loopy(loop, run_id, claiming=True)
        self._descriptor = self.claims.claim(run_id)

    def begin_work(self) -> int:
        """Returns the claim for the work to inherit. Others need no longer wait to be told of it."""
        if self._descriptor is None:
            raise RuntimeError("no claim was taken")
        self._lock.close()
        return self._descriptor

    def _decide(
        self, rules: Callable[[LoopFacts], Ruling], act: Callable[[Session, Loop, Ruling], Result]
    ) -> Result:
        home, loop_id = self.home, self.attempt.loop
        for _ in range(MOST_TRIES):
            with home.database.reading() as stream:
                loop = inspect(home, stream, loop_id)
                if not loop.state.interrupted:
                    require_changeable(home, loop)
                    seen, ruling = self._basis(stream, loop), rules(LoopFacts(home, stream, loop))
            with writing(home, self.caller) as session:  # This recovers an interrupted change.
                current = session.open(loop_id)
                if not loop.state.interrupted and seen == self._basis(session.stream, current):
                    require_present(self.caller)
                    end_streaks(home, session.stream, loop_id)
                    return act(session, loop, ruling)
        raise Refused("moved-on", f"`{loop_id}` kept changing during the decision", hint="look again first")

    def _basis(self, stream: Stream, loop: Loop) -> object:
        name = self.attempt.candidate
        return loop, name and find_candidate(stream, loop.id, name)

    def _await_idle(self) -> bool:
        while time.monotonic() < self._wait_until:
            self._pause(PAUSE_SECONDS)
            if not self._running():
                return True
        return False

    def _pause(self, seconds: float) -> None:
        time.sleep(seconds)
        self.home.require_not_stopping()
        require_present(self.caller)

    def _running(self) -> Running | None:
        with self.home.database.reading() as stream:
            return LoopFacts(self.home, stream, inspect(self.home, stream, self.attempt.loop)).running()

    def _withdraw(self) -> None:
        if self._shown:
            # A copy that is left names a pid that will die, and the server's upkeep sweeps its own.
            with suppress(OSError, LoopydError), self.home.database.locked():
                self.home.scheduler.withdraw(self.attempt.loop, os.getpid())
