"""Registers and unregisters artifacts."""

import os

from msgspec.structs import replace

from evolve.comparator.evaluate import evaluate_alone
from evolve.comparator.evidence import Evidence, Finding
from evolve.errors import BadInput, Refused
from evolve.hashing import digest
from evolve.host.artifact import SOURCE, Artifact
from evolve.host.registry import LOOP_ID, is_loop_id
from evolve.lifecycle import events as ev
from evolve.lifecycle.decide.drift import require_no_drift
from evolve.lifecycle.loop import Loop
from evolve.lifecycle.values import Caller, Revision, encodable
from evolve.service.claims import require_idle
from evolve.service.home import Home
from evolve.service.inspection import inspect, observe, require_imported, revision_of
from evolve.service.protocol.session import Attempt, Session, deciding
from evolve.service.protocol.switch import Plan, switch
from evolve.service.queries.checks import located, require_within_limit
from evolve.service.queries.loops import describe
from evolve.service.records import Record
from evolve.service.records.loops import LoopRecord
from evolve.spec.problems import Problem


class Installation(Record, frozen=True):
    loop: LoopRecord
    changed: bool
    notices: tuple[str, ...]


def install(home: Home, caller: Caller, folder: str, reason: str | None = None) -> Installation:
    artifact = Artifact(encodable("path", os.path.realpath(folder)))
    source = artifact.read_source()
    if source is None:
        hint = f"name the artifact folder, which holds {SOURCE}"
        raise BadInput("no-source", f"`{folder}` has no {SOURCE}", hint=hint)
    manifest = artifact.manifest()
    loop_id = manifest.loop_id or os.path.basename(artifact.path)
    if not is_loop_id(loop_id):
        hint = "set `loop_id` in loop.lock, or rename the folder"
        raise BadInput("bad-loop-id", f"the loop id `{loop_id[:200]}` does not match {LOOP_ID}", hint=hint)
    offered = Revision(artifact.path, manifest.target or "standalone", digest(source))
    require_within_limit(source)
    evidence = evaluate_alone(source)

    with (
        deciding(home, caller, Attempt("install", loop_id, reason)) as (session, reason),
        home.registry.locked(),
    ):
        loop = _place(session, loop_id, offered)
        changed = loop.disk.registry_hash is None
        if changed:
            require_imported(home, loop)
            is_new = loop.state.revision is None
            if is_new:
                _require_valid(evidence)
            intent = ev.Installing(
                reason=reason,
                revision=loop.revision,
                compiled=artifact.is_compiled(otherwise=loop.state.compiled),
                score=evidence.candidate.score if is_new and evidence.candidate else None,
            )
            switch(session, loop, Plan(intent, keep=source if is_new else None))
        loop = inspect(home, session.stream, loop_id)
        require_no_drift(loop)
        return Installation(
            describe(home, session.stream, loop), changed, _remarks(evidence) if changed else ()
        )


def uninstall(home: Home, caller: Caller, loop_id: str, reason: str | None = None) -> LoopRecord:
    """The artifact and the history stay."""
    with (
        deciding(home, caller, Attempt("uninstall", loop_id, reason)) as (session, reason),
        home.registry.locked(),
    ):
        loop = session.open(loop_id)
        require_idle(home, loop)
        intent = ev.Uninstalling(reason=reason, revision=loop.revision)
        switch(session, loop, Plan(intent))
        return describe(home, session.stream, inspect(home, session.stream, loop_id))


def _place(session: Session, loop_id: str, offered: Revision) -> Loop:
    """An id keeps its recorded revision for good: taking other bytes here would skip every gate."""
    state, entries = session.stream.state(loop_id), session.home.registry.entries()
    entry = entries.get(loop_id)
    if entry and entry.path != offered.path:
        hint = f"if the artifact moved, run `loopyd uninstall {loop_id}` first"
        raise Refused(
            "registered-elsewhere", f"`{loop_id}` is already registered at `{entry.path}`", hint=hint
        )
    if twin := next(
        (each for each in entries.values() if each.path == offered.path and each.id != loop_id), None
    ):
        hint = f"set `loop_id` in loop.lock back to `{twin.id}`"
        raise Refused(
            "registered-as-other", f"`{offered.path}` is already registered as `{twin.id}`", hint=hint
        )
    recorded = revision_of(state, entry)
    revision = replace(recorded, path=offered.path, target=offered.target) if recorded else offered
    return observe(loop_id, state, revision, entry)


def _require_valid(evidence: Evidence) -> None:
    if evidence.candidate is None:
        raise Refused("invalid-spec", f"{SOURCE} is not a valid LoopSpec", details=_remarks(evidence))


def _remarks(evidence: Evidence) -> tuple[str, ...]:
    notes: list[Finding | Problem] = [finding for gate in evidence.gates for finding in gate.findings]
    return tuple(located(SOURCE, note) for note in (*notes, *evidence.warnings))
