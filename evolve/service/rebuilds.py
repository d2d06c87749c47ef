"""Keeps compiled output on the recorded revision."""

import os
import shlex
import shutil
from collections.abc import Callable
from contextlib import ExitStack

from evolve.errors import Refused, cause_of
from evolve.hashing import digest
from evolve.host.children import Failure, run_limited
from evolve.lifecycle import events as ev
from evolve.lifecycle.decide import require_no_drift
from evolve.lifecycle.values import NO_REBUILD, Caller, Revision
from evolve.service.claims import claimed, require_idle
from evolve.service.home import Home
from evolve.service.session import Attempt, deciding, writing
from evolve.service.site import Site


def rebuild(home: Home, caller: Caller, loop_id: str) -> Revision:
    with ExitStack() as claim:
        with deciding(home, caller, Attempt("rebuild", loop_id)) as (session, _), home.registry.locked():
            site = session.open(loop_id)
            require_no_drift(site.standing)
            if site.loop.policy.rebuild == NO_REBUILD:
                hint = f"name a command with `loopyd policy set {loop_id} rebuild '<command>' --reason …`"
                raise Refused("rebuild-off", f"the rebuild policy of `{loop_id}` is `none`", hint=hint)
            if not (site.loop.unbuilt or site.artifact.is_compiled()):
                raise Refused("not-compiled", f"`{loop_id}` has no compiled output to rebuild")
            if not (command := rebuild_command(site)):
                raise no_way_to_rebuild(loop_id)
            require_idle(home, site)
            started = claim.enter_context(claimed(home, loop_id, "rebuild", "rebuild"))
        if failure := run_rebuild(home, caller, site, site.revision, command, started):
            raise Refused(
                "rebuild-failed",
                f"could not rebuild `{loop_id}`: {failure.cause}",
                hint=f"mend that, then run `loopyd rebuild {loop_id}` again",
                details=failure.output,
            )
    return site.revision


def rebuild_command(site: Site) -> str | None:
    if site.loop.policy.rebuild:
        return site.loop.policy.rebuild
    compiler = shutil.which("loopc")
    return compiler and shlex.join([os.path.abspath(compiler), "reprint", site.revision.path])


def no_way_to_rebuild(loop_id: str) -> Refused:
    return Refused(
        "no-rebuild",
        f"`{loop_id}` runs compiled output, and there is no way to rebuild it: `loopc` is not on PATH",
        hint=f"put `loopc` on PATH or name a command with `loopyd policy set {loop_id} rebuild '<command>' --reason …`;"
        f" or, to rebuild it yourself, `loopyd policy set {loop_id} rebuild none --reason …`",
    )


def run_rebuild(
    home: Home, caller: Caller, site: Site, revision: Revision, command: str, started: Callable[[int], None]
) -> Failure | None:
    """Runs outside both locks, under a claim on the loop, and records how it went."""
    try:
        failure = run_limited(command, revision.path, site.loop.policy.rebuild_timeout, started)
        if not failure and digest(site.artifact.read_source() or b"") != revision.spec_hash:
            failure = Failure("the source changed while the command ran")
    except OSError as error:
        failure = Failure(cause_of(error))
    fact = ev.RebuildFailed(revision.spec_hash, failure.cause) if failure else ev.Rebuilt(revision.spec_hash)
    with writing(home, caller) as session:
        session.append(site.id, ev.Draft(fact, revision.active))
    return failure
