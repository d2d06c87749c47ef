"""Evaluates a candidate against the recorded revision, and records it. The artifact is never written."""

from collections.abc import Callable

import msgspec
from msgspec.structs import replace

from evolve.comparator.evidence import Evidence
from evolve.errors import Refused
from evolve.hashing import digest, short
from evolve.lifecycle import events as ev
from evolve.lifecycle.decide.drift import require_no_drift, ways_out_of_drift
from evolve.lifecycle.loop import Loop
from evolve.lifecycle.values import Caller
from evolve.service.copies import candidate_bytes, recorded_bytes
from evolve.service.home import Home, now
from evolve.service.inspection import find_candidate, inspect, require_changeable
from evolve.service.protocol.session import Attempt, Session, deciding, writing
from evolve.service.queries.previews import judge
from evolve.service.queries.reviews import record_of
from evolve.service.records.candidates import CandidateRecord
from evolve.store.files import BASE, CANDIDATE, EVIDENCE, candidate_file
from evolve.store.stream import Stream


class Submission(msgspec.Struct, frozen=True):
    base: bytes | None
    source: bytes
    adopted: bool = False
    copy_of: str | None = None


def propose(home: Home, caller: Caller, loop_id: str, source: bytes) -> CandidateRecord:
    def submitted(_stream: Stream, loop: Loop) -> Submission:
        require_no_drift(loop)
        return Submission(loop.source, source)

    return _propose(home, caller, loop_id, submitted)


def propose_again(home: Home, caller: Caller, loop_id: str, name: str) -> CandidateRecord:
    def submitted(stream: Stream, loop: Loop) -> Submission:
        require_no_drift(loop)
        earlier = find_candidate(stream, loop_id, name)
        return Submission(loop.source, candidate_bytes(home, loop_id, earlier), copy_of=earlier.id)

    return _propose(home, caller, loop_id, submitted)


def adopt(home: Home, caller: Caller, loop_id: str) -> CandidateRecord:
    def submitted(stream: Stream, loop: Loop) -> Submission:
        if loop.source is None or loop.disk.source_hash == loop.revision.spec_hash:
            hint = ways_out_of_drift(loop) if loop.drift else ""
            raise Refused("no-edit", f"the source of `{loop_id}` has no edit to adopt", hint=hint)
        return Submission(recorded_bytes(home, stream, loop), loop.source, adopted=True)

    return _propose(home, caller, loop_id, submitted)


def _propose(
    home: Home, caller: Caller, loop_id: str, submitted: Callable[[Stream, Loop], Submission]
) -> CandidateRecord:
    try:
        caller.require("proposer")
        with home.database.reading() as stream:
            loop = inspect(home, stream, loop_id)
            require_changeable(home, loop)
            submission = submitted(stream, loop)
    except Refused:
        # A change under way, or a crashed one, looks like drift from outside the lock.
        with deciding(home, caller, Attempt("propose", loop_id, role="proposer")) as (session, _):
            loop = session.open(loop_id)
            submission = submitted(session.stream, loop)

    evidence = judge(home, loop, submission.base, submission.source)
    with writing(home, caller) as session:
        latest = session.open(loop_id)
        candidate_id = _free_id(session, loop_id, digest(submission.source))
        fact, files = proposal_of(loop_id, candidate_id, submission, evidence, loop.revision.spec_hash)
        fact = replace(fact, fixtures=tuple(loop.state.fixtures.values()))
        session.append(loop_id, ev.NewEvent(fact, candidate_id), files=files)
        return record_of(home, session.stream, latest, candidate_id)


def proposal_of(
    loop_id: str, candidate_id: str, submission: Submission, evidence: Evidence, base_hash: str
) -> tuple[ev.Proposed, dict[str, bytes]]:
    """The event, and the files that it names."""
    record = msgspec.json.encode(evidence)
    contents = {BASE: submission.base, CANDIDATE: submission.source, EVIDENCE: record}
    fact = ev.Proposed(
        base_hash=base_hash,
        spec_hash=digest(submission.source),
        evidence_hash=digest(record),
        base_score=evidence.base.score if evidence.base else None,
        score=evidence.candidate.score if evidence.candidate else None,
        fatal=evidence.codes("fatal"),
        required=evidence.codes("waiver-required"),
        adopted=submission.adopted,
        copy_of=submission.copy_of,
        missing=(BASE,) if submission.base is None else (),
    )
    held = {name: content for name, content in contents.items() if content is not None}
    return fact, {candidate_file(loop_id, candidate_id, name): content for name, content in held.items()}


def _free_id(session: Session, loop_id: str, spec_hash: str) -> str:
    """The same bytes in the same millisecond take the next one."""
    at = now()
    while True:
        candidate_id = f"candidate-{at}-{short(spec_hash)}"
        folder = session.home.root / candidate_file(loop_id, candidate_id, "")
        if not folder.exists() and not session.stream.candidate(loop_id, candidate_id):
            return candidate_id
        at += 1
