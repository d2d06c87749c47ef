"""The rules of installing and uninstalling."""

from collections.abc import Mapping

from msgspec import Struct

from evolve.errors import Refused
from evolve.lifecycle import events as ev
from evolve.lifecycle.decide.drift import require_no_drift, ways_out_of_drift
from evolve.lifecycle.decide.plan import Plan, Situation, as_found, require_idle, require_readable_claims
from evolve.lifecycle.loop import Loop


class NewArtifact(Struct, frozen=True, kw_only=True):
    """An artifact that someone wants guarded."""

    score: int | None
    """None for a spec that is not valid."""
    problems: tuple[str, ...] = ()
    output: dict[str, str] | None = None


def install(
    loop: Loop, situation: Situation, offer: NewArtifact, registered: Mapping[str, str], reason: str
) -> Plan | None:
    """None if there is nothing to do. `registered` gives each loop's path.

    An id keeps its recorded revision and output for good: taking others here would skip every gate.
    """
    path = loop.revision.path
    if registered.get(loop.id, path) != path:
        hint = f"if the artifact moved, run `loopyd uninstall {loop.id}` first"
        message = f"`{loop.id}` is already registered at `{registered[loop.id]}`"
        raise Refused("registered-elsewhere", message, hint=hint)
    if twin := next((name for name, held in registered.items() if held == path and name != loop.id), None):
        hint = f"set `loop_id` in loop.lock back to `{twin}`"
        raise Refused("registered-as-other", f"`{path}` is already registered as `{twin}`", hint=hint)
    if loop.id in registered:
        require_no_drift(loop)
        return None
    is_new = loop.state.revision is None
    if is_new and offer.score is None:
        raise Refused("invalid-spec", "loop.source.yaml is not a valid LoopSpec", details=offer.problems)
    keep = loop.source if is_new else None
    intent = ev.Installing(
        **as_found(loop, situation, keep),
        reason=reason,
        revision=loop.revision,
        score=offer.score if is_new else None,
        output=offer.output if is_new else loop.state.output,
    )
    return Plan(intent, keep=keep)


def require_as_recorded(loop: Loop) -> None:
    """After an install. An edited loop is registered all the same, since only then can it be mended."""
    if how := loop.drift:
        message = f"`{loop.id}` is registered again, on its recorded revision, but it has drifted: {how}"
        raise Refused("drifted", message, hint=ways_out_of_drift(loop))


def uninstall(loop: Loop, situation: Situation, reason: str) -> Plan:
    require_readable_claims(situation)
    require_idle(loop, situation.running)
    intent = ev.Uninstalling(**as_found(loop, situation), reason=reason, revision=loop.revision)
    notices = []
    if loop.scheduled_by_loopy:
        notices.append("Loopy's scheduler no longer starts it: once it is installed again, use its `handoff`")
    if loop.state.order:
        notices.append(f"`{loop.revision.active}` stays in the artifact: no order rolls it back meanwhile")
    return Plan(intent, notices=tuple(notices))
