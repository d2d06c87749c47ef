"""Which revision a run would have met at any time, by the record."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Literal, NamedTuple

from evolve.lifecycle import events as ev
from evolve.lifecycle.loop import Loop
from evolve.lifecycle.state import LoopState, evolve_loop

SETTLING_FACTS = (ev.Installed, ev.Activated, ev.RolledBack, ev.Restored, ev.Rebuilt, ev.DriftEnded)
"""After each, the source is the recorded revision."""
PERIOD_FACTS = (*SETTLING_FACTS, ev.Intent, ev.Rebuilding, ev.Drifted, ev.PolicySet)


class Recorded(NamedTuple):
    candidate: str | None
    spec_hash: str


Live = Recorded | Literal["hand-edit", "unknown"]


class Periods:
    def __init__(self) -> None:
        self.starts: list[int] = []
        self.live: list[Live] = ["unknown"]
        """What ran before the first start, and then from each."""

    def begin(self, at: int, live: Live) -> None:
        if live != self.live[-1]:
            # The stream's order stands even where the clock stepped back.
            self.starts.append(max(at, self.starts[-1]) if self.starts else at)
            self.live.append(live)

    def at(self, time: int) -> Live:
        return self.live[bisect_right(self.starts, time)]

    def throughout(self, start: int, end: int) -> Live | None:
        """None if it changed in between."""
        index = bisect_right(self.starts, start)
        return self.live[index] if index == bisect_right(self.starts, end) else None


def periods_of(loop: Loop, events: Sequence[ev.Event], edited_at: int | None) -> tuple[Periods, Periods]:
    """Of the source, and of compiled output, which stays on the old revision until it is rebuilt.

    `edited_at` is when the files were changed outside loopyd, if they are so now.
    """
    source, output = Periods(), Periods()

    def begin(at: int, in_source: Live, in_output: Live) -> None:
        source.begin(at, in_source)
        output.begin(at, in_output)

    since, built = _beginning(loop, events)
    begin(since, built, built)
    state = LoopState()
    # A hand edit is dated by the server that saw it, and by the change that replaced it.
    noticed_at = found_edited_at = None
    for event in events:
        was_out_of_date, state = state.out_of_date, evolve_loop(state, event)
        fact, revision = event.fact, state.revision
        if isinstance(fact, ev.Intent | ev.Rebuilding):
            found_edited_at = fact.edited_at
        elif isinstance(fact, ev.Drifted) and revision and fact.source_hash != revision.spec_hash:
            noticed_at = noticed_at or event.at
        elif revision and (isinstance(fact, SETTLING_FACTS) or (was_out_of_date and not state.out_of_date)):
            if edit := _earliest(noticed_at, found_edited_at):
                built = "hand-edit"
                begin(edit, built, built)
            noticed_at = found_edited_at = None
            installed = Recorded(revision.active, revision.spec_hash)
            built = built if state.out_of_date else installed
            begin(event.at, installed, built)
    if edited_at:
        begin(_earliest(noticed_at, edited_at), "hand-edit", "hand-edit")
    return source, output


def _beginning(loop: Loop, events: Sequence[ev.Event]) -> tuple[int, Live]:
    """Loopy may have registered the loop long before we first recorded it."""
    changes = ((event.at, event.fact.revision) for event in events if isinstance(event.fact, ev.Outcome))
    recorded_at, revision = next(changes, (None, loop.revision))
    return _earliest(loop.disk.installed_at, recorded_at), Recorded(revision.active, revision.spec_hash)


def _earliest(*times: int | None) -> int:
    return min(filter(None, times), default=0)
