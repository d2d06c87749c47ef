"""Brings the history of Loopy's own operator into the stream, and leaves its files as they are.

Every candidate goes through our comparator. Once a loop is in our record, a later activation by Loopy is not
imported: it skipped our gates, so it shows as drift.
"""

from collections.abc import Callable
from typing import Any

import sqlite_utils
from msgspec import Struct
from msgspec.structs import replace

from evolve.comparator.deployment import Deployment
from evolve.comparator.evaluate import evaluate
from evolve.comparator.evidence import Evidence
from evolve.errors import LoopydError, NotFound, cause_of
from evolve.host import history
from evolve.host.artifact import Artifact
from evolve.host.history import LoopyRecord, Step
from evolve.lifecycle import events as ev
from evolve.lifecycle.candidate import Candidate
from evolve.lifecycle.decide.approval import revision_after, waived_by
from evolve.lifecycle.decide.rollback import revision_before
from evolve.lifecycle.outcome import completion
from evolve.lifecycle.values import Caller, Revision
from evolve.service.home import Home
from evolve.service.inspection import inspect
from evolve.service.proposals import Submission, proposal_of
from evolve.service.protocol.session import Session, writing
from evolve.service.queries.revisions import deployment_of
from evolve.service.records import Record
from evolve.store.files import BASE, CANDIDATE, EVIDENCE, candidate_file, kept_file

SURFACE = "import"


class Imported(Record, frozen=True):
    candidates: dict[str, int]
    """How many were new, by loop."""
    failed: dict[str, str]
    notices: tuple[str, ...]


class Evaluated(Struct, frozen=True):
    fact: ev.Proposed
    evidence: Evidence
    files: dict[str, bytes]
    base: bytes | None


def import_history(home: Home, caller: Caller, progress: Callable[[int, int], None]) -> Imported:
    logged, notices = history.read_log(home.root)
    counts, failed = {}, {}
    for loop_id in history.loops_with_history(home.root):
        try:
            counts[loop_id] = _import_loop(home, caller, loop_id, logged.get(loop_id, []), progress)
        except (OSError, LoopydError) as error:
            failed[loop_id] = f"{cause_of(error)}; mend that, or move that candidate's folder away"
    return Imported(counts, failed, tuple(notices))


def _import_loop(
    home: Home, caller: Caller, loop_id: str, logged: list[Step], progress: Callable[[int, int], None]
) -> int:
    records = history.read_records(home.root, loop_id)
    with home.database.reading() as stream:
        proposals = sqlite_utils.Database(stream.connection, execute_plugins=False).view("proposals")
        known = {row["candidate"] for row in proposals.rows_where("loop = ?", [loop_id], select="candidate")}
        try:
            deployment = deployment_of(inspect(home, stream, loop_id))
        except NotFound:  # Loopy has uninstalled it.
            deployment = Deployment(loop_id=loop_id)
    new = [record for record in records.values() if record.id not in known]
    evaluated = {}
    for done, record in enumerate(new):
        evaluated[record.id] = _evaluate(home, loop_id, record, deployment)
        progress(done, len(new))

    with writing(home, caller) as session:
        loop_import = LoopImport(session, loop_id, evaluated, logged)
        files = {
            name: content for each in evaluated.values() for name, content in each.files.items()
        } | loop_import.copies
        with home.files.adding(session.stream.head()[0] + 1, files), session.stream.transaction():
            loop_import.run(history.in_order(logged, records))
    return len(new)


def _evaluate(home: Home, loop_id: str, record: LoopyRecord, deployment: Deployment) -> Evaluated:
    hashes = {BASE: record.base_spec_hash, CANDIDATE: record.candidate_spec_hash}
    held = {
        name: home.files.read_intact(candidate_file(loop_id, record.id, name), hashes[name])
        for name in hashes
    }
    submission = Submission(held[BASE], held[CANDIDATE] or b"")
    evidence = evaluate(submission.base, submission.source, deployment)
    fact, files = proposal_of(loop_id, record.id, submission, evidence, record.base_spec_hash)
    missing = tuple(name for name, content in held.items() if content is None)
    ours = candidate_file(loop_id, record.id, EVIDENCE)
    by_loopy = deployment.scheduled_by_loopy
    fact = replace(fact, spec_hash=hashes[CANDIDATE], missing=missing, scheduled_by_loopy=by_loopy)
    return Evaluated(fact, evidence, {ours: files[ours]}, held[BASE])


class LoopImport:
    """Appends one loop's steps, each under its own actor and time."""

    def __init__(
        self, session: Session, loop_id: str, evaluated: dict[str, Evaluated], logged: list[Step]
    ) -> None:
        self.session, self.loop_id, self.evaluated = session, loop_id, evaluated
        self.is_new = session.stream.state(loop_id).revision is None
        self.entry = entry = session.home.registry.entries().get(loop_id)
        path = entry.path if entry else next((step.detail.path for step in logged if step.detail.path), "")
        self.place = Revision(path, entry.target if entry else "standalone", "")
        # Loopy's activations rebuild nothing, so compiled output cannot be taken to be current.
        self.compiled = self.is_new and entry is not None and Artifact(path).manifest().is_compiled
        candidates = {each.fact.spec_hash for each in evaluated.values()}
        self.copies = {
            kept_file(loop_id, each.fact.base_hash): each.base
            for each in evaluated.values()
            if self.is_new and each.base is not None and each.fact.base_hash not in candidates
        }

    def run(self, steps: list[Step]) -> None:
        for step in steps:
            name = step.detail.candidate_id or ""
            candidate = self.session.stream.candidate(self.loop_id, name)
            match step.action, candidate:
                case "install", _ if self.is_new and step.spec_hash:
                    self._install(step, step.spec_hash)
                case "propose", None if name in self.evaluated:
                    self._propose(step, name)
                case "reject", Candidate(status="candidate"):
                    self._append(step, ev.NewEvent(ev.Rejected(step.detail.reason), name))
                case "activate", Candidate(status="candidate") as candidate if self.is_new:
                    self._activate(step, candidate)
                case "rollback", Candidate(status="active") as candidate if self.is_new:
                    previous = self.session.stream.candidate(self.loop_id, candidate.previous or "")
                    revision = revision_before(self._revision(), candidate, previous)
                    self._change(step, ev.RollingBack, revision, name, compiled=self.compiled)
        if self.is_new and self.entry is None:
            self._change(replace(steps[-1], actor=history.UNKNOWN_ACTOR), ev.Uninstalling, self._revision())

    def _propose(self, step: Step, name: str) -> None:
        fact = self.evaluated[name].fact
        if not self._revision().spec_hash:
            self._install(Step("install", step.at, history.UNKNOWN_ACTOR, history.Detail()), fact.base_hash)
        self._append(step, ev.NewEvent(fact, name))

    def _install(self, step: Step, spec_hash: str) -> None:
        if spec_hash != self._revision().spec_hash:
            kept = spec_hash if kept_file(self.loop_id, spec_hash) in self.copies else None
            self._change(step, ev.Installing, replace(self.place, spec_hash=spec_hash), kept=kept)

    def _activate(self, step: Step, candidate: Candidate) -> None:
        proposal, waivers = candidate.proposal, step.detail.waivers
        self._install(Step("install", step.at, history.UNKNOWN_ACTOR, history.Detail()), proposal.base_hash)
        self._change(
            step,
            ev.Approved,
            revision_after(self._revision(), candidate),
            candidate.id,
            compiled=self.compiled,
            base_score=proposal.base_score,
            score=proposal.score,
            waivers=waivers,
            waived=waived_by(self.evaluated[candidate.id].evidence, waivers),
        )

    def _change(
        self, step: Step, kind: type[ev.Intent], revision: Revision, candidate: str | None = None, **more: Any
    ) -> None:
        before = self.session.stream.state(self.loop_id).revision
        intent = kind(
            reason=step.detail.reason, revision=revision, unsettled=tuple(self.session.recovery.stuck), **more
        )
        seq = self._append(step, ev.NewEvent(intent, candidate))
        self._append(step, *completion(before, intent, candidate, seq))

    def _append(self, step: Step, *events: ev.NewEvent) -> int:
        caller = Caller(step.actor, self.session.caller.os_user, SURFACE)
        return self.session.stream.append(self.loop_id, caller, step.at, events)

    def _revision(self) -> Revision:
        return self.session.stream.state(self.loop_id).revision or self.place
