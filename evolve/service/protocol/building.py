"""Keeps compiled output on the recorded revision. A build runs outside the locks, under a claim."""

import os
import shlex
from collections.abc import Sequence
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from evolve.errors import LoopydError, Refused, cause_of
from evolve.hashing import digest
from evolve.host.artifact import Artifact
from evolve.host.output import VENDORED_RUNTIME
from evolve.host.processes import find_program
from evolve.host.run_directory import Version, version
from evolve.lifecycle import events as ev
from evolve.lifecycle.decide import rollback
from evolve.lifecycle.decide.candidates import afresh_command
from evolve.lifecycle.decide.plan import Impact, Plan, Situation
from evolve.lifecycle.loop import Loop, Output
from evolve.lifecycle.values import Caller
from evolve.service.copies import recorded_bytes, stored_copy
from evolve.service.home import Home
from evolve.service.inspection import inspect
from evolve.service.output import (
    COMPILER,
    hashes_of,
    needs_no_compiling,
    programs_to_rewrite,
    stale_runner,
    stale_siblings,
)
from evolve.service.protocol.facts import LoopFacts
from evolve.service.protocol.session import Session, writing
from evolve.service.protocol.switch import switch
from evolve.store.claims import Claims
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
        from evolve.host.building import run_build

        home, loop, failure = self.home, self._loop(), None
        revision, claims = loop.revision, Claims(home.root, loop.id)
        facts: list[ev.Fact] = []
        try:
            command, programs = rebuild_command(home, loop), programs_to_rewrite(loop)
            _bring_siblings_along(home, loop)
            with Artifact(revision.path).keeping_schedule(home.tell):
                run_build(command, revision.path, loop.state.policy.rebuild_timeout, self.claim, claims.file)
            _require_built(loop, programs)
        except (OSError, LoopydError) as error:
            failure = error if isinstance(error, LoopydError) else Refused("system", cause_of(error))
            facts.append(ev.RebuildFailed(revision.spec_hash, failure.message))
        # A broken compiler must not stop a loop whose output is right as it is.
        if not failure or needs_no_compiling(loop):
            facts.append(ev.Rebuilt(revision.spec_hash, hashes_of(loop)))
        with writing(home, self.caller) as session:
            session.append(loop.id, *(ev.NewEvent(fact, revision.active) for fact in facts))
            # Loopy's compiler rewrites the source, so one that failed may have wrecked it.
            if failure and (wrecked := session.open(loop.id)).disk.source_hash != revision.spec_hash:
                switch(session, wrecked, plan := _restoring(session, wrecked, failure))
                if kept := plan.intent.kept:
                    home.tell(f"the source that it left is kept in `{home.root / kept_file(loop.id, kept)}`")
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
        with writing(self.home, self.caller) as session:
            loop, command = session.open(self.loop_id), rollback.RollBack(cause="rebuild-failed")
            switch(session, loop, rollback.roll_back(loop, OURS_ALONE, way, command, _because(failure)))
        return way.undone[0].id

    def _loop(self) -> Loop:
        with self.home.database.reading() as stream:
            return inspect(self.home, stream, self.loop_id)


def _require_built(loop: Loop, programs: dict[str, Version]) -> None:
    """After a command that exited 0. `programs` are as they were before it."""
    revision = loop.revision
    if digest(Artifact(revision.path).read_source() or b"") != revision.spec_hash:
        raise Refused("drifted", "the source changed while the command ran")
    if runner := stale_runner(loop):
        raise Refused("stale-sibling", f"`{runner}` is what runs, and the command left it on another spec")
    if left := [name for name, before in programs.items() if version(f"{revision.path}/{name}") == before]:
        message = f"the command did not rewrite {listed(left)}, as `{COMPILER} reprint .` would"
        raise Refused("not-rewritten", message)


def rebuild_command(home: Home, loop: Loop) -> str:
    if loop.state.policy.rebuild:
        return loop.state.policy.rebuild
    reprint, revision, locked_target = [find_program(COMPILER) or COMPILER, "reprint"], loop.revision, None
    with suppress(OSError, Refused):
        locked_target = Artifact(revision.path).manifest().target
    # The compiler takes the target from `loop.lock`, which may be what drifted.
    own = [
        *reprint,
        revision.path,
        *(["--target", revision.target] if locked_target != revision.target else []),
    ]
    commands = [own, *([*reprint, each.path] for each in _followers(home, loop))]
    runtime = f"{revision.path}/{VENDORED_RUNTIME}"
    if VENDORED_RUNTIME in (loop.state.output or ()) and not os.path.exists(runtime):
        commands.insert(0, ["touch", runtime])  # With the lock gone too, only this tells it to bundle one.
    return " && ".join(map(shlex.join, commands))


def _followers(home: Home, loop: Loop) -> list[Artifact]:
    """The siblings that Loopy's compiler is to rebuild with the loop.

    One whose source we hold no copy of is someone else's work, and is left alone, unless it is what runs.
    """
    siblings = [] if loop.state.policy.rebuild else Artifact(loop.revision.path).siblings()
    left = {entry.path for entry in home.registry.entries().values()}
    left |= {
        path
        for path, theirs in stale_siblings(loop, loop.source).items()
        if path != stale_runner(loop) and not _is_stored(home, loop, theirs)
    }
    return [each for each in siblings if each.path not in left]


def _bring_siblings_along(home: Home, loop: Loop) -> None:
    stale = stale_siblings(loop, loop.source)
    for sibling in (each for each in _followers(home, loop) if each.path in stale):
        if not _is_stored(home, loop, stale[sibling.path]):
            sibling.keep_source(stale[sibling.path])
        sibling.write_source(loop.source)


def _is_stored(home: Home, loop: Loop, source: bytes | None) -> bool:
    with home.database.reading() as stream:
        return source is not None and stored_copy(home, stream, loop.id, digest(source)) is not None


def _restoring(session: Session, loop: Loop, failure: LoopydError) -> Plan:
    content = recorded_bytes(session.home, session.stream, loop)
    command = rollback.Restore(cause="rebuild-failed")
    return rollback.restore(loop, OURS_ALONE, content, Impact(), command, _because(failure))


def _because(failure: LoopydError) -> str:
    return f"the rebuild failed: {failure.message}"
