"""Runs that went round `exec`, and may have begun their iteration on output that is not the approved one.

Loopy would not always notice: it replays the answer to a breakpoint by its place in the iteration, whatever
the question was.
"""

from evolve.host.runs import RunFolders
from evolve.lifecycle import events as ev
from evolve.lifecycle.loop import Loop
from evolve.service.copies import stored_copy
from evolve.service.home import Home
from evolve.service.output import compiler_agrees, is_as_built, is_as_recorded, output_of
from evolve.store.stream import Stream

NOT_THE_PROGRAM = {"package.json", "loop.lock"}
COMPILER_SECONDS = 5
"""A rollback may be waiting, and no answer only means that the run must be retired."""


def exposed_runs(
    home: Home, stream: Stream, loop: Loop, runs: RunFolders, content: bytes | None
) -> tuple[str, ...]:
    """Those that output compiled from `content` must not carry on.

    Over an edited source there are none, since `Replacement` then compares the two specs.
    """
    parked = [run for run in runs.defaults() if run.mid_iteration]
    if not parked or loop.drift:
        return ()
    output = output_of(loop)
    if not (set(output.changed) - NOT_THE_PROGRAM or output.out_of_date) or is_as_built(loop):
        return ()
    since = _last_known_right(stream, loop)
    parked = [run for run in parked if (run.last_event_at or since) >= since]
    if parked and content and (earlier := _built_from(home, stream, loop)):
        from evolve.comparator.evaluate import resume_risk

        risk = resume_risk(earlier, content, loop.revision.target)
        parked = [run for run in parked if risk.strikes(run)]
    if not parked or compiler_agrees(loop, COMPILER_SECONDS):
        return ()
    return tuple(run.run_id for run in parked)


def _last_known_right(stream: Stream, loop: Loop) -> int:
    """By the record. File times tell only of the latest edit, and a run may have met an earlier one."""
    if loop.state.output == {}:
        return 0
    kinds = (ev.Rebuilt, ev.RunEnded, ev.Activated, ev.RolledBack, ev.Restored)
    return max((event.at for event in stream.latest(loop.id, kinds)), default=0)


def _built_from(home: Home, stream: Stream, loop: Loop) -> bytes | None:
    """The spec of output that is only out of date, as after a rebuild that failed."""
    spec_hash = loop.state.built_from
    return stored_copy(home, stream, loop.id, spec_hash) if spec_hash and is_as_recorded(loop) else None
