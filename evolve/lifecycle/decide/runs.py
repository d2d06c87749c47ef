"""The rules of starting, holding and retiring runs, and of breaking a false lock."""

from evolve.errors import NotFound, Refused
from evolve.lifecycle import events as ev
from evolve.lifecycle.decide.drift import require_no_drift
from evolve.lifecycle.decide.plan import Plan, Situation, as_found, require_idle, require_readable_claims
from evolve.lifecycle.loop import Loop
from evolve.lifecycle.values import Running


def start_run(
    loop: Loop, situation: Situation, inputs_hash: str | None, overdue: str | None
) -> ev.RunStarted:
    """`overdue` is why a rollback that was ordered in advance is due, if it has not happened."""
    if held := loop.state.hold:
        message = f"`{loop.id}` is on hold, by {held.actor}: {held.reason}"
        raise Refused("held", message, hint=f"end that with `loopyd release {loop.id}`")
    # A command may be meant for the run that has a journal lock, as `stop` is. A claim admits no other.
    require_idle(loop, situation.running if situation.running and situation.running.kind == "claim" else None)
    require_readable_claims(situation)
    require_no_drift(loop)
    if overdue:
        hint = f"see `loopyd audit log --loop {loop.id}` for what stops it, or `loopyd evolve keep {loop.id}`"
        raise Refused("overdue", f"`{loop.id}` is due to be rolled back: {overdue}", hint=hint)
    rebuild = f"run `loopyd rebuild {loop.id}`"
    if situation.output.out_of_date:
        raise Refused("out-of-date", f"the compiled output of `{loop.id}` is out of date", hint=rebuild)
    if how := situation.output.drift:
        raise Refused("drifted", f"`{loop.id}` has drifted: {how}", hint=rebuild)
    return ev.RunStarted(loop.revision.spec_hash, inputs_hash)


def retire(loop: Loop, situation: Situation, run: str, exists: bool, reason: str) -> Plan:
    if not exists:
        hint = f"its runs are the folders in `{loop.revision.path}/.loopy/runs`"
        raise NotFound("unknown-run", f"`{loop.id}` has no run `{run[:128]}`", hint=hint)
    require_idle(loop, situation.running)
    return Plan(
        ev.Retiring(**as_found(loop, situation), reason=reason, revision=loop.revision, retires=(run,))
    )


def hold(loop: Loop, reason: str) -> ev.Held:
    """A second hold replaces the first, and so finishes one that was cut short."""
    return ev.Held(reason, paused_scheduler=loop.scheduled_by_loopy)


def release(loop: Loop, reason: str) -> ev.Released:
    if not loop.state.hold:
        raise Refused("not-held", f"`{loop.id}` is not on hold")
    return ev.Released(reason)


def unlock(loop: Loop, suspects: dict[Running, bool], reason: str) -> dict[Running, ev.Unlocked]:
    """`suspects` is all that shows the loop to be running, each with whether its process may be a run."""
    if not suspects:
        raise Refused("not-locked", f"`{loop.id}` is not running, so there is nothing to unlock")
    false = [running for running, may_be_a_run in suspects.items() if running.file and not may_be_a_run]
    if not false:
        running = next(iter(suspects))
        raise Refused(
            "really-running",
            f"pid {running.pid} may really be running `{running.run_id}`, so its lock stays",
            hint=f"ask it to stop with `loopyd hold {loop.id} --reason …`, or end that process",
        )
    return {running: ev.Unlocked(reason, running.run_id, running.pid or None) for running in false}
