"""Which revision a run would have met at any time, by the record."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Literal, NamedTuple

from evolve.lifecycle import events as ev
from evolve.lifecycle.loop import Loop
from evolve.lifecycle.state import LoopState, evolve_loop

PERIOD_FACTS = (ev.Intent, ev.Outcome, ev.Rebuilding, ev.Rebuilt, ev.PolicySet)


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
    source, _ = both = Periods(), Periods()
    # Loopy may have registered the loop long before we first recorded it.
    first = next((event for event in events if isinstance(event.fact, ev.Outcome)), None)
    revision = first.fact.revision if first and isinstance(first.fact, ev.Outcome) else loop.revision
    known_times = (at for at in (loop.disk.installed_at, first and first.at) if at)
    since = min(known_times, default=0)
    for periods in both:
        periods.begin(since, Recorded(revision.active, revision.spec_hash))

    state = LoopState()
    for event in events:
        was_out_of_date, state = state.out_of_date, evolve_loop(state, event)
        if found_edited_at := getattr(event.fact, "edited_at", None):
            for periods in both:
                periods.begin(found_edited_at, "hand-edit")
        changed = isinstance(event.fact, ev.Outcome | ev.Rebuilt) or was_out_of_date > state.out_of_date
        if changed and state.revision:
            for periods in (source,) if state.out_of_date else both:
                periods.begin(event.at, Recorded(state.revision.active, state.revision.spec_hash))
    if edited_at:
        for periods in both:
            periods.begin(edited_at, "hand-edit")
    return both
