"""Keeps compiled output on the recorded revision. A build runs outside the locks, under a claim."""

import os
import shlex
import shutil
from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from evolve.errors import LoopydError, Refused, cause_of
from evolve.hashing import digest
from evolve.lifecycle import events as ev
from evolve.lifecycle.values import Caller, Found, Revision
from evolve.service.home import Home
from evolve.service.plans import plan_rollback
from evolve.service.session import writing
from evolve.service.site import Site
from evolve.service.switch import switch


class Builder(Struct, frozen=True):
    home: Home
    caller: Caller
    site: Site
    command: str
    started: Callable[[int], None]
    """Adds the command's pid to the claim."""

    def build(self, revision: Revision) -> LoopydError | None:
        """Records how it went, and returns any failure."""
        from evolve.host.children import run_limited

        failure = None
        try:
            run_limited(self.command, revision.path, self.site.loop.policy.rebuild_timeout, self.started)
            if digest(self.site.artifact.read_source() or b"") != revision.spec_hash:
                raise Refused("drifted", "the source changed while the command ran")
        except (OSError, LoopydError) as error:
            failure = error if isinstance(error, LoopydError) else Refused("system", cause_of(error))
        spec_hash = revision.spec_hash
        fact = ev.RebuildFailed(spec_hash, failure.message) if failure else ev.Rebuilt(spec_hash)
        with writing(self.home, self.caller) as session:
            session.append(self.site.id, ev.Draft(fact, revision.active))
        return failure

    def build_or_undo(self, activated: Revision) -> None:
        """An activation that cannot be built is rolled back."""
        failure = self.build(activated)
        if failure is None:
            return
        loop_id = self.site.id
        try:
            again = self.build(self._roll_back(f"the rebuild failed: {failure.message}"))
            outcome = "it was rolled back"
            outcome += f", but {left_unbuilt(loop_id, again.message)}" if again else " and rebuilt"
        except Refused as refusal:
            outcome = (
                f"it could not be rolled back ({refusal.message}), and its compiled output is out of date"
            )
        raise Refused(
            "rebuild-failed",
            f"could not rebuild `{loop_id}` on `{activated.active}`: {failure.message}; {outcome}",
            hint=f"mend that, then run `loopyd evolve propose {loop_id} --from {activated.active}`",
            details=failure.details,
        )

    def _roll_back(self, reason: str) -> Revision:
        """Loopy's compiler rewrites the source, and may have wrecked it. The wreck is kept, not obeyed."""
        with writing(self.home, self.caller) as session, self.home.registry.locked():
            site = session.open(self.site.id)
            as_recorded = Found(site.revision.spec_hash, site.found.registry_hash, site.found.registry_path)
            plan = plan_rollback(self.home, session.stream, replace(site, found=as_recorded), reason)
            keep = site.source if site.drift else plan.keep
            switch(session, site, replace(plan, intent=replace(plan.intent, compiled=True), keep=keep))
        return plan.intent.revision


def rebuild_command(site: Site) -> str | None:
    if site.loop.policy.rebuild:
        return site.loop.policy.rebuild
    compiler = shutil.which("loopc")
    return compiler and shlex.join([os.path.abspath(compiler), "reprint", site.revision.path])


def no_way_to_rebuild(loop_id: str) -> Refused:
    policy = f"loopyd policy set {loop_id} rebuild"
    return Refused(
        "no-rebuild",
        f"`{loop_id}` runs compiled output, and there is no way to rebuild it: `loopc` is not on PATH",
        hint=f"put `loopc` on PATH, or name a command with `{policy} '<command>' --reason …`;"
        f" to rebuild it yourself, `{policy} none --reason …`",
    )


def left_unbuilt(loop_id: str, cause: str) -> str:
    way_out = f"mend that, then run `loopyd rebuild {loop_id}`"
    return f"the compiled output of `{loop_id}` is out of date: {cause}; {way_out}"
