"""Keeps compiled output on the recorded revision. A build runs outside the locks, under a claim."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from evolve.errors import LoopydError, Refused, cause_of
from evolve.lifecycle import events as ev
from evolve.lifecycle.decide import rollback
from evolve.lifecycle.decide.candidates import afresh_command
from evolve.lifecycle.decide.plan import Impact, Situation
from evolve.lifecycle.loop import Loop, Output
from evolve.lifecycle.values import Caller
from evolve.service.copies import recorded_bytes
from evolve.service.home import Home
from evolve.service.inspection import inspect
from evolve.service.output import hashes_of, needs_no_compiling
from evolve.service.protocol.compiling import compile_output
from evolve.service.protocol.facts import LoopFacts
from evolve.service.protocol.session import Session, writing
from evolve.service.protocol.switch import switch
from evolve.store.files import kept_file
from evolve.wording import listed

OURS_ALONE = Situation(output=Output(compiled=True))
"""Our own claim keeps the loop idle."""


class Builder(Struct, frozen=True):
    home: Home
    caller: Caller
    loop_id: str
    claim: int

    def build(self) -> LoopydError | None:
        """Builds the recorded revision, records how that went, and returns any failure."""
        home, loop, failure = self.home, self._loop(), None
        try:
            compile_output(home, loop, self.claim)
        except (OSError, LoopydError) as error:
            failure = error if isinstance(error, LoopydError) else Refused("system", cause_of(error))
        revision = loop.revision
        # A broken compiler must not stop a loop whose output is right as it is.
        output = hashes_of(loop) if not failure or needs_no_compiling(loop) else None
        with writing(home, self.caller, finishing=True) as session:
            if failure:
                failed = ev.RebuildFailed(revision.spec_hash, failure.message)
                session.append(loop.id, ev.NewEvent(failed, revision.active))
                _mend_source(session, session.open(loop.id), failure)
            if output is not None:
                session.append(loop.id, ev.NewEvent(ev.Rebuilt(revision.spec_hash, output), revision.active))
        return failure

    def build_or_undo(self, retired: Sequence[str]) -> None:
        """An activation that cannot be built is rolled back."""
        failure = self.build()
        if failure is None:
            return
        rebuild = f"`loopyd rebuild {self.loop_id}`"
        try:
            undone = self._roll_back(failure)
        except Refused as refusal:
            outcome, way_on = f"it could not be rolled back ({refusal.message}), and is out of date", rebuild
        else:
            outcome = "it was rolled back and rebuilt"
            way_on = f"`{afresh_command(self.loop_id, undone)}`"
            failed_too = self.build()
            if self._loop().state.unbuilt:
                outcome = "it was rolled back, but that rebuild failed too, so it is out of date"
                way_on = rebuild
            elif failed_too:
                outcome = "it was rolled back, and its output is as it was"
        if retired:
            outcome += f". Its runs stay retired: {listed(retired)}"
        raise Refused(
            "rebuild-failed",
            f"could not rebuild `{self.loop_id}`: {failure.message}; {outcome}",
            hint=f"mend the rebuild, then run {way_on}",
            details=failure.details,
        )

    def _roll_back(self, failure: LoopydError) -> str:
        with self.home.database.reading() as stream:
            loop = inspect(self.home, stream, self.loop_id)
            way = LoopFacts(self.home, stream, loop).way_back(None)
        # Nothing has run since the activation, so going back can break no run.
        way = replace(way, impact=Impact(new_trigger=way.impact.new_trigger))
        with writing(self.home, self.caller, finishing=True) as session:
            loop, command = session.open(self.loop_id), rollback.RollBack(cause="rebuild-failed")
            switch(session, loop, rollback.roll_back(loop, OURS_ALONE, way, command, _because(failure)))
        return way.undone[0].id

    def _loop(self) -> Loop:
        with self.home.database.reading() as stream:
            return inspect(self.home, stream, self.loop_id)


def _mend_source(session: Session, loop: Loop, failure: LoopydError) -> None:
    """Loopy's compiler rewrites the source, so one that failed may have wrecked it."""
    if loop.disk.source_hash == loop.revision.spec_hash:
        return
    home, command = session.home, rollback.Restore(cause="rebuild-failed")
    content = recorded_bytes(home, session.stream, loop)
    plan = rollback.restore(loop, OURS_ALONE, content, Impact(), command, _because(failure))
    switch(session, loop, plan)
    if kept := plan.intent.kept:
        home.tell(f"the source that the rebuild left is kept in `{home.root / kept_file(loop.id, kept)}`")


def _because(failure: LoopydError) -> str:
    return f"the rebuild failed: {failure.message}"
