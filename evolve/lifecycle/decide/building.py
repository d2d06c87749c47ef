"""The rules about compiled output."""

from evolve.errors import Refused
from evolve.lifecycle import events as ev
from evolve.lifecycle.decide.drift import require_no_drift
from evolve.lifecycle.decide.plan import Impact, Plan, Situation, as_found, require_idle, runs_to_retire
from evolve.lifecycle.loop import Loop, Output
from evolve.lifecycle.values import NO_REBUILD
from evolve.wording import listed


def rebuild(loop: Loop, situation: Situation) -> ev.Rebuilding:
    require_no_drift(loop)
    if loop.state.policy.rebuild == NO_REBUILD:
        hint = f"name a command with `loopyd policy set {loop.id} rebuild '<command>' --reason …`"
        raise Refused("rebuild-off", f"the rebuild policy of `{loop.id}` is `none`", hint=hint)
    if not situation.output.compiled:
        raise Refused("not-compiled", f"`{loop.id}` has no compiled output to rebuild")
    if not situation.can_rebuild:
        raise _no_way_to_rebuild(loop)
    _require_writable(situation)
    require_idle(loop, situation.running)
    return ev.Rebuilding(loop.revision.spec_hash, situation.edited_at, situation.output.changed)


def retire_exposed(loop: Loop, situation: Situation, runs: tuple[str, ...], *, retire: bool) -> Plan | None:
    """What must come before a rebuild, which would otherwise carry those runs on."""
    if not (retires := runs_to_retire(loop, Impact(exposed_runs=runs), retire=retire)):
        return None
    reason = "it may have begun its iteration on output that is not the approved one"
    intent = ev.Retiring(**as_found(loop, situation), reason=reason, revision=loop.revision, retires=retires)
    return Plan(intent, notices=(f"retired {listed(retires)}, so the next firing starts afresh",))


def require_buildable(loop: Loop, situation: Situation) -> None:
    """For a step forward. The way back always puts the source back, and leaves the output out of date."""
    if situation.output.unreadable_lock:
        raise Refused(
            "bad-host-file", situation.output.unreadable_lock, hint=f"run `loopyd rebuild {loop.id}`"
        )
    # Loopy's scheduler runs the source, so there the change takes effect without a rebuild.
    needed = (
        situation.output.compiled and loop.state.policy.rebuild != NO_REBUILD and not loop.scheduled_by_loopy
    )
    if needed and not situation.can_rebuild:
        raise _no_way_to_rebuild(loop)
    _require_writable(situation)


def _require_writable(situation: Situation) -> None:
    """Otherwise the rebuild fails, and so does that of the old spec, which leaves a sound loop stopped."""
    if situation.can_rebuild and situation.read_only:
        message = f"Loopy's compiler must rewrite {listed(situation.read_only)}, and has no permission to"
        hint = "allow that with `chmod u+w`: an edit by hand still shows as drift"
        raise Refused("read-only", message, hint=hint)


def is_built_by_hand(loop: Loop, output: Output) -> bool:
    return output.compiled and loop.state.policy.rebuild == NO_REBUILD and not loop.scheduled_by_loopy


def cannot_order(loop: Loop) -> Refused:
    return Refused(
        "rebuild-off",
        f"under the rebuild policy `none`, rolling `{loop.id}` back unattended would not change what runs",
        hint="a trial or a time limit needs a policy that rebuilds",
    )


def _no_way_to_rebuild(loop: Loop) -> Refused:
    policy = f"loopyd policy set {loop.id} rebuild"
    return Refused(
        "no-rebuild",
        f"`{loop.id}` runs compiled output, and there is no way to rebuild it: `loopc` is not on PATH",
        hint=f"put `loopc` on PATH, or name a command with `{policy} '<command>' --reason …`;"
        f" to rebuild it yourself, `{policy} none --reason …`",
    )
