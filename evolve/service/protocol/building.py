"""Keeps compiled output on the recorded revision. A build runs outside the locks, under a claim."""

import os
import shlex
import shutil
from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from evolve.errors import LoopydError, Refused, cause_of
from evolve.hashing import digest
from evolve.host.artifact import Artifact
from evolve.lifecycle import events as ev
from evolve.lifecycle.loop import Loop
from evolve.lifecycle.values import Caller, Revision
from evolve.service.home import Home
from evolve.service.protocol.plans import Planner, plan_restore, plan_rollback
from evolve.service.protocol.session import Session, writing
from evolve.service.protocol.switch import switch


class Builder(Struct, frozen=True):
    home: Home
    caller: Caller
    loop: Loop
    command: str
    started: Callable[[int], None]
    """Adds the command's pid to the claim."""

    def build(self, revision: Revision) -> LoopydError | None:
        """Records how it went, and returns any failure."""
        from evolve.host.children import run_limited

        failure = None
        try:
            run_limited(self.command, revision.path, self.loop.state.policy.rebuild_timeout, self.started)
            if digest(Artifact(self.loop.revision.path).read_source() or b"") != revision.spec_hash:
                raise Refused("drifted", "the source changed while the command ran")
        except (OSError, LoopydError) as error:
            failure = error if isinstance(error, LoopydError) else Refused("system", cause_of(error))
        spec_hash = revision.spec_hash
        fact = ev.RebuildFailed(spec_hash, failure.message) if failure else ev.Rebuilt(spec_hash)
        with writing(self.home, self.caller) as session:
            session.append(self.loop.id, ev.NewEvent(fact, revision.active))
            # Loopy's compiler rewrites the source, so one that failed may have wrecked it.
            if failure and session.open(self.loop.id).disk.source_hash != spec_hash:
                self._switch(session, plan_restore, f"the rebuild failed: {failure.message}")
        return failure

    def build_or_undo(self, activated: Revision) -> None:
        """An activation that cannot be built is rolled back."""
        failure = self.build(activated)
        if failure is None:
            return
        loop_id = self.loop.id
        rebuild = f"`loopyd rebuild {loop_id}`"
        propose = f"`loopyd evolve propose {loop_id} --from {activated.active}`"
        try:
            with writing(self.home, self.caller) as session:
                restored = self._switch(session, plan_rollback, f"the rebuild failed: {failure.message}")
        except Refused as refusal:
            outcome, way_on = f"it could not be rolled back ({refusal.message}), and is out of date", rebuild
        else:
            outcome, way_on = "it was rolled back and rebuilt", propose
            if self.build(restored):
                outcome, way_on = (
                    "it was rolled back, but that rebuild failed too, so it is out of date",
                    rebuild,
                )
        raise Refused(
            "rebuild-failed",
            f"could not rebuild `{loop_id}`: {failure.message}; {outcome}",
            hint=f"mend the rebuild, then run {way_on}",
            details=failure.details,
        )

    def _switch(self, session: Session, planner: Planner, reason: str) -> Revision:
        """Our own claim keeps the loop idle."""
        with self.home.registry.locked():
            loop = session.open(self.loop.id)
            plan = planner(self.home, session.stream, loop, reason)
            switch(session, loop, replace(plan, intent=replace(plan.intent, compiled=True)))
        return plan.intent.revision


def rebuild_command(loop: Loop) -> str | None:
    if loop.state.policy.rebuild:
        return loop.state.policy.rebuild
    compiler = shutil.which("loopc")
    return compiler and shlex.join([os.path.abspath(compiler), "reprint", loop.revision.path])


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
