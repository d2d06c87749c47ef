"""What the server does by itself while it is up."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from evolve.errors import LoopydError, cause_of
from evolve.host.scheduler import US
from evolve.lifecycle import events as ev
from evolve.lifecycle.loop import Loop
from evolve.service import orders
from evolve.service.claims import loopys_claims
from evolve.service.home import Home, identify
from evolve.service.output import output_of
from evolve.service.protocol.session import writing
from evolve.service.queries.loops import installed_loops
from evolve.store.claims import REBUILD, Claims

LOOPS_A_ROUND = 50
WAIT_MS = 2000
"""Long enough to get in between two firings of Loopy's scheduler."""


class Upkeep:
    """Call it about once a second."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._caller = identify("loopyd", "server")
        self._looked_at = ""
        self._rebuilt: dict[str, ev.Event | None] = {}
        self._troubles: dict[str, str] = {}

    def __call__(self) -> None:
        home = self._home
        with home.database.reading() as stream:
            ordered = [name for (name,) in stream.connection.execute("SELECT loop FROM standing_orders")]
            page = list(installed_loops(home, stream, self._looked_at, LOOPS_A_ROUND))
        self._looked_at = page[-1].id if len(page) == LOOPS_A_ROUND else ""
        for loop_id in ordered:
            self._try(loop_id, partial(orders.settle, home, self._caller, loop_id, WAIT_MS))
        for loop in page:
            # Once for each rollback, since a rebuild that fails is likely to fail again.
            if loop.state.left_unbuilt_by_order and self._rebuilt.get(loop.id) != loop.state.last_change:
                self._rebuilt[loop.id] = loop.state.last_change
                self._try(loop.id, partial(orders.settle, home, self._caller, loop.id))
            if bool(_drift(loop)) != loop.state.drift_noticed:
                self._try(loop.id, partial(self._note_drift, loop.id))
        for loop_id, claim in loopys_claims(home)[0].items():
            if claim.get("by") == US and claim.get("pid") == os.getpid():
                self._try(loop_id, partial(self._withdraw_claim, loop_id))

    def _note_drift(self, loop_id: str) -> None:
        with self._if_unchanging(loop_id) as idle:
            if not idle:
                return
            with writing(self._home, self._caller) as session:
                loop = session.open(loop_id)
                if bool(how := _drift(loop)) != loop.state.drift_noticed:
                    fact = ev.Drifted(how, loop.disk.source_hash) if how else ev.DriftEnded()
                    session.append(loop_id, ev.NewEvent(fact))

    def _withdraw_claim(self, loop_id: str) -> None:
        """The copy of a claim that we failed to take back would keep Loopy out for as long as we live."""
        with self._if_unchanging(loop_id) as idle:
            if idle:
                with self._home.database.locked():
                    self._home.scheduler.withdraw(loop_id, os.getpid())

    @contextmanager
    def _if_unchanging(self, loop_id: str) -> Iterator[bool]:
        """A change or a rebuild that is under way looks like drift, and has a right to its claim."""
        claims = Claims(self._home.root, loop_id)
        if (lock := claims.try_lock()) is None:
            yield False
            return
        try:
            claimant = claims.claimant()
            yield claimant is None or claimant.run_id != REBUILD
        finally:
            os.close(lock)

    def _try(self, loop_id: str, chore: Callable[[], None]) -> None:
        """One loop's trouble holds up no other, and is told once."""
        try:
            chore()
        except (OSError, sqlite3.Error, LoopydError) as error:
            if self._troubles.get(loop_id) != (cause := cause_of(error)):
                self._troubles[loop_id] = cause
                self._home.tell(f"upkeep of `{loop_id}`: {cause}")


def _drift(loop: Loop) -> str | None:
    """A loop that the record does not know yet has nothing to drift from."""
    return (loop.drift or output_of(loop).drift) if loop.state.installed else None
