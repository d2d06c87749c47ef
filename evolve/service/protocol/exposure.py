"""Runs that went round `exec`, and may have begun their iteration on output that nobody approved.

We have no spec for that output, so no check can clear them. Nor would Loopy always notice: it replays the
answer to a breakpoint by its place in the iteration, whatever the question was.
"""

from collections.abc import Iterable

from evolve.comparator.runs import RunSummary
from evolve.lifecycle import events as ev
from evolve.lifecycle.loop import Loop
from evolve.service.output import can_rebuild, compiler_agrees, is_as_built, output_of
from evolve.store.stream import Stream


def exposed_runs(stream: Stream, loop: Loop, defaults: Iterable[RunSummary]) -> tuple[str, ...]:
    """Those that a rebuild would carry on. Over an edited source, the two specs are compared instead."""
    parked = [run for run in defaults if run.mid_iteration]
    if not parked or loop.drift:
        return ()
    output = output_of(loop)
    if not (output.changed or output.out_of_date) or not can_rebuild(loop) or is_as_built(loop):
        return ()
    since = _last_known_right(stream, loop)
    exposed = tuple(run.run_id for run in parked if (run.last_event_at or since) >= since)
    return () if not exposed or compiler_agrees(loop) else exposed


def _last_known_right(stream: Stream, loop: Loop) -> int:
    """By the record. File times tell only of the latest edit, and a run may have met an earlier one."""
    if not loop.state.output:
        return 0
    kinds = (ev.Rebuilt, ev.RunEnded, ev.Activated, ev.RolledBack, ev.Restored)
    return max((event.at for event in stream.latest(loop.id, kinds)), default=0)
