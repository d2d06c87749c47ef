"""Rebuilds compiled output that a change left out of date."""

from contextlib import ExitStack

from evolve.errors import Refused
from evolve.lifecycle import events as ev
from evolve.lifecycle.decide import require_no_drift
from evolve.lifecycle.values import NO_REBUILD, Caller, Revision
from evolve.service.home import Home
from evolve.service.protocol.building import Builder, no_way_to_rebuild, rebuild_command
from evolve.service.protocol.claims import claimed, require_idle
from evolve.service.session import Attempt, deciding


def rebuild(home: Home, caller: Caller, loop_id: str) -> Revision:
    with ExitStack() as claim:
        with deciding(home, caller, Attempt("rebuild", loop_id)) as (session, _), home.registry.locked():
            site = session.open(loop_id)
            require_no_drift(site.standing)
            if site.loop.policy.rebuild == NO_REBUILD:
                hint = f"name a command with `loopyd policy set {loop_id} rebuild '<command>' --reason …`"
                raise Refused("rebuild-off", f"the rebuild policy of `{loop_id}` is `none`", hint=hint)
            if not site.compiled:
                raise Refused("not-compiled", f"`{loop_id}` has no compiled output to rebuild")
            if not (command := rebuild_command(site)):
                raise no_way_to_rebuild(loop_id)
            require_idle(home, site)
            started = claim.enter_context(claimed(home, loop_id, "rebuild", "rebuild"))
            session.append(loop_id, ev.Draft(ev.Rebuilding(site.revision.spec_hash), site.revision.active))
        if failure := Builder(home, caller, site, command, started).build(site.revision):
            raise Refused(
                "rebuild-failed",
                f"could not rebuild `{loop_id}`: {failure.message}",
                hint=f"mend that, then run `loopyd rebuild {loop_id}` again",
                details=failure.details,
            )
    return site.revision
