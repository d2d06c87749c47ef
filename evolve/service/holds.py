"""Stops a loop from starting, and lets it start again."""

from collections.abc import Iterator

from evolve.errors import cause_of
from evolve.host.run_control import STOP_REQUEST, cancel_stop, request_stop
from evolve.lifecycle import events as ev
from evolve.lifecycle.decide import runs as rules
from evolve.lifecycle.loop import Loop
from evolve.lifecycle.values import Caller
from evolve.service.home import Home, now
from evolve.service.protocol.session import Attempt, deciding
from evolve.service.runs import runs_of
from evolve.store.claims import REBUILD, Claims

STOP_REASON = "loopyd hold: "
CANNOT_STOP = (
    "a hold cannot stop a command or an agent that is under way, nor whatever starts the loop without"
    " `loopyd exec`: a bare cron line, a command of Loopy's operator, Claude Code, babysitter or n8n"
)


def hold(home: Home, caller: Caller, loop_id: str, reason: str) -> list[str]:
    """Returns what the caller should know."""
    with deciding(home, caller, Attempt("hold", loop_id, reason)) as (session, reason):
        loop = session.open(loop_id)
        held = rules.hold(loop, reason)
        session.append(loop_id, ev.NewEvent(held))
        notices = []
        if held.paused_scheduler:
            # Moving its due time would not last: Loopy sets that again whenever a run parks.
            home.registry.set_authority(loop_id, "host")
            notices.append("the loop is taken from Loopy's scheduler until it is released")
    try:
        notices += _ask_to_stop(home, loop, caller.actor, reason)
    except OSError as error:
        notices.append(f"could not ask its live run to stop: {cause_of(error)}")
    return [*notices, CANNOT_STOP]


def _ask_to_stop(home: Home, loop: Loop, actor: str, reason: str) -> Iterator[str]:
    runs = runs_of(home, loop)
    live = {run.run_id: run.lock.parent for run in runs.running()}
    if not live and (claimant := Claims(home.root, loop.id).claimant()) and claimant.run_id != REBUILD:
        yield f"`{claimant.run_id}` is going (pid {claimant.pid}), and is not yet in a run of Loopy's"
        about_to = (run.run_id for run in runs.defaults() if run.resumable)
        live = {run_id: folder for run_id in about_to if (folder := runs.folder_of(run_id))}
    for run_id, folder in live.items():
        request_stop(folder, actor, STOP_REASON + reason, now())
        yield f"run `{run_id}` is asked to stop once it has finished its iteration"


def release(home: Home, caller: Caller, loop_id: str, reason: str | None) -> list[str]:
    with deciding(home, caller, Attempt("release", loop_id, reason)) as (session, reason):
        loop = session.open(loop_id)
        released, runs = rules.release(loop, reason), runs_of(home, loop)
        # Before the event, so that a release which is cut short is still a hold, and can be made again.
        for folder in runs.having(STOP_REQUEST):
            cancel_stop(folder, STOP_REASON)
        notices = []
        if loop.state.hold and loop.state.hold.paused_scheduler:
            home.registry.set_authority(loop_id, "operator")
            notices.append("Loopy's scheduler starts the loop again, as it did before the hold")
        session.append(loop_id, ev.NewEvent(released))
    return notices + [
        f"run `{run.run_id}` has stopped as it was asked, and Loopy keeps it so: carry it on with"
        f" `loopyd exec {loop_id} -- node loop.mjs resume`, which runs until it parks or ends;"
        f" or start afresh with `loopyd retire {loop_id} {run.run_id}`"
        for run in runs.needing_attention()
        if run.status == "stopped"
    ]
