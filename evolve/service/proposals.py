"""Evaluates a candidate against the recorded revision, and records it. The artifact is never written."""

from collections.abc import Callable

import msgspec
from msgspec.structs import replace

from evolve.comparator.comparison import Comparison
from evolve.comparator.evaluate import evaluate
from evolve.comparator.evidence import Evidence
from evolve.errors import Refused
from evolve.hashing import digest, short
from evolve.host.runs import RunFolders
from evolve.lifecycle import events as ev
from evolve.lifecycle.decide import require_no_drift, ways_out_of_drift
from evolve.lifecycle.values import Caller
from evolve.service.copies import candidate_bytes, recorded_bytes
from evolve.service.home import Home, now
from evolve.service.queries.checks import require_within_limit
from evolve.service.queries.reviews import record_of
from evolve.service.records import CandidateRecord
from evolve.service.session import Attempt, Session, deciding, writing
from evolve.service.settings.fixtures import load_fixtures
from evolve.service.site import Site, find_candidate, inspect, require_changeable
from evolve.store.files import BASE, CANDIDATE, EVIDENCE, candidate_file
from evolve.store.stream import Stream


class Submission(msgspec.Struct, frozen=True):
    base: bytes | None
    source: bytes
    adopted: bool = False
    copy_of: str | None = None


def propose(home: Home, caller: Caller, loop_id: str, source: bytes) -> CandidateRecord:
    def submitted(_stream: Stream, site: Site) -> Submission:
        require_no_drift(site.standing)
        return Submission(site.source, source)

    return _propose(home, caller, loop_id, submitted)


def propose_again(home: Home, caller: Caller, loop_id: str, name: str) -> CandidateRecord:
    def submitted(stream: Stream, site: Site) -> Submission:
        require_no_drift(site.standing)
        earlier = find_candidate(stream, loop_id, name)
        return Submission(site.source, candidate_bytes(home, loop_id, earlier), copy_of=earlier.id)

    return _propose(home, caller, loop_id, submitted)


def adopt(home: Home, caller: Caller, loop_id: str) -> CandidateRecord:
    def submitted(stream: Stream, site: Site) -> Submission:
        if site.source is None or site.found.source_hash == site.revision.spec_hash:
            hint = ways_out_of_drift(site.standing) if site.drift else ""
            raise Refused("no-edit", f"the source of `{loop_id}` has no edit to adopt", hint=hint)
        return Submission(recorded_bytes(home, stream, site), site.source, adopted=True)

    return _propose(home, caller, loop_id, submitted)


def _propose(
    home: Home, caller: Caller, loop_id: str, submitted: Callable[[Stream, Site], Submission]
) -> CandidateRecord:
    try:
        caller.require("proposer")
        with home.database.reading() as stream:
            site = inspect(home, stream, loop_id)
            require_changeable(home, site)
            submission = submitted(stream, site)
    except Refused:
        # A change under way, or a crashed one, looks like drift from outside the lock.
        with deciding(home, caller, Attempt("propose", loop_id, role="proposer")) as (session, _):
            site = session.open(loop_id)
            submission = submitted(session.stream, site)

    evidence = judge(home, site, submission)
    with writing(home, caller) as session:
        latest = session.open(loop_id)
        candidate_id = _free_id(session, loop_id, digest(submission.source))
        fact, files = proposal_of(loop_id, candidate_id, submission, evidence, site.revision.spec_hash)
        fact = replace(fact, fixtures=tuple(site.loop.fixtures.values()))
        session.append(loop_id, ev.Draft(fact, candidate_id), files=files)
        return record_of(home, session.stream, latest, candidate_id)


def judge(home: Home, site: Site, submission: Submission) -> Evidence:
    require_within_limit(submission.source)
    comparison = Comparison(submission.base, submission.source, site.id)
    runs = RunFolders(site.revision.path).evidence(count_unfinished=bool(comparison.resume_risk))
    return evaluate(comparison, runs, load_fixtures(home, site.id, site.loop.fixtures))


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
