"""Rebuilds compiled output that a change left out of date."""

from contextlib import ExitStack

from evolve.errors import Refused
from evolve.lifecycle import events as ev
from evolve.lifecycle.decide.drift import require_no_drift
from evolve.lifecycle.values import NO_REBUILD, Caller, Revision
from evolve.service.claims import claimed, require_idle
from evolve.service.home import Home
from evolve.service.inspection import is_compiled
from evolve.service.protocol.building import Builder, no_way_to_rebuild, rebuild_command
from evolve.service.protocol.session import Attempt, deciding


def rebuild(home: Home, caller: Caller, loop_id: str) -> Revision:
    with ExitStack() as claim:
        with deciding(home, caller, Attempt("rebuild", loop_id)) as (session, _), home.registry.locked():
            loop = session.open(loop_id)
            require_no_drift(loop)
            if loop.state.policy.rebuild == NO_REBUILD:
                hint = f"name a command with `loopyd policy set {loop_id} rebuild '<command>' --reason …`"
                raise Refused("rebuild-off", f"the rebuild policy of `{loop_id}` is `none`", hint=hint)
            if not is_compiled(loop):
                raise Refused("not-compiled", f"`{loop_id}` has no compiled output to rebuild")
            if not (command := rebuild_command(loop)):
                raise no_way_to_rebuild(loop_id)
            require_idle(home, loop)
            started = claim.enter_context(claimed(home, loop_id, "rebuild", "rebuild"))
            session.append(loop_id, ev.NewEvent(ev.Rebuilding(loop.revision.spec_hash), loop.revision.active))
        if failure := Builder(home, caller, loop, command, started).build(loop.revision):
            raise Refused(
                "rebuild-failed",
                f"could not rebuild `{loop_id}`: {failure.message}",
                hint=f"mend that, then run `loopyd rebuild {loop_id}` again",
                details=failure.details,
            )
    return loop.revision
