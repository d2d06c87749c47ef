"""Reads candidates: their events give their state, and their evidence files the rest."""

from typing import Any

from msgspec.structs import replace

from evolve.comparator.evidence import SCHEMA_VERSION, Evidence, FixtureResult, GateResult
from evolve.errors import Refused
from evolve.lifecycle import events as ev
from evolve.lifecycle.candidate import Candidate
from evolve.lifecycle.loop import Loop
from evolve.lifecycle.values import Status
from evolve.service.home import Home
from evolve.service.inspection import find_candidate, inspect, require_imported
from evolve.service.records.candidates import CandidateRecord, Precedent
from evolve.service.scenarios import added_since, failing_since
from evolve.store import views
from evolve.store.files import BASE, CANDIDATE, proposal_files
from evolve.store.stream import Stream

MAX_PRECEDENTS = 3


def candidate(home: Home, loop_id: str, name: str) -> CandidateRecord:
    """With all its files checked, and tried against the fixtures that were added since its review."""
    with home.database.reading() as stream:
        loop = inspect(home, stream, loop_id)
        require_imported(home, loop)
        found = find_candidate(stream, loop_id, name)
        record = replace(checked_record(home, loop, found), precedents=_precedents(stream, loop, found))
    if not found.waiting or record.damaged or found.redacted:
        return record
    return replace(record, failing_fixtures=_failing_fixtures(home, loop, found), untried_fixtures=False)


def candidates(
    home: Home, loop_id: str, *, limit: int, status: Status | None = None, before: int | None = None
) -> list[CandidateRecord]:
    with home.database.reading() as stream:
        loop = inspect(home, stream, loop_id)
        found = listed_ids(home, stream, loop, status, before, limit)
        return [checked_record(home, loop, find_candidate(stream, loop_id, name)) for _, name in found]


def listed_ids(
    home: Home, stream: Stream, loop: Loop, status: Status | None, before: int | None, limit: int | None
) -> list[tuple[int, str]]:
    """The `seq` and id of each, newest first. The status `candidate` gives those that still wait."""
    require_imported(home, loop)
    if status == "candidate":
        return home.pending.page(stream, loop.id, before or views.NEWEST, limit)
    return views.candidates(stream, loop.id, status, before, limit or -1)


def version(home: Home, loop_id: str) -> str:
    """Changes whenever anything about the loop is recorded, or its source or its scheduler changes."""
    with home.database.reading() as stream:
        loop = inspect(home, stream, loop_id)
        return f"{views.latest_hash(stream, loop_id)}-{loop.disk.source_hash}-{loop.scheduled_by_loopy:d}"


def record_of(
    home: Home, stream: Stream, loop: Loop, candidate_id: str, evidence: Evidence | None = None
) -> CandidateRecord:
    """Whoever has just stored the evidence can spare reading it back."""
    found = find_candidate(stream, loop.id, candidate_id)
    return replace(_record(home, loop, found, evidence), precedents=_precedents(stream, loop, found))


def checked_record(home: Home, loop: Loop, found: Candidate) -> CandidateRecord:
    """Its two specs are checked too, and not only the evidence that the record is made from."""
    record = _record(home, loop, found)
    if record.damaged or found.redacted:
        return record
    specs = (CANDIDATE,) if found.base_redacted else (CANDIDATE, BASE)
    try:
        for file, expected in proposal_files(loop.id, found.id, found.proposal).items():
            if file.endswith(specs):
                home.files.read(file, expected)
    except Refused as damage:
        return replace(record, damaged=damage.message)
    return record


def verdict_fields(evidence: Evidence) -> dict[str, Any]:
    base, candidate = evidence.base, evidence.candidate
    return {
        "schema_version": SCHEMA_VERSION,
        "base_spec_hash": evidence.base_spec_hash,
        "candidate_spec_hash": evidence.candidate_spec_hash,
        "summary": evidence.summary,
        "base_score": base and base.score,
        "candidate_score": candidate and candidate.score,
        "base_grounding": base and base.grounding,
        "candidate_grounding": candidate and candidate.grounding,
        "base_assessment": base,
        "candidate_assessment": candidate,
        "fatal_gates": evidence.codes("fatal"),
        "required_waivers": evidence.codes("waiver-required"),
        "gates": evidence.gates,
        "changes": evidence.changes,
        "omitted_changes": evidence.omitted_changes,
        "fixtures": evidence.fixtures,
        "warnings": evidence.warnings,
        "unreached_steps": evidence.unreached_steps,
    }


def _record(home: Home, loop: Loop, found: Candidate, known: Evidence | None = None) -> CandidateRecord:
    proposal, reason, begun = found.proposal, found.reason, loop.state.interrupted
    evidence, damage = (known, None) if known else _evidence(home, loop.id, found)
    interrupted = begun is not None and begun.candidate == found.id
    recorded: dict[str, Any] = {
        "base_spec_hash": proposal.base_hash,
        "candidate_spec_hash": proposal.spec_hash,
        "base_score": proposal.base_score,
        "candidate_score": proposal.score,
    }
    return CandidateRecord(
        **verdict_fields(evidence) | recorded,
        id=found.id,
        loop_id=loop.id,
        seq=found.seq,
        status=found.status,
        stale=not interrupted and found.is_stale(loop.revision, loop.disk.source_hash),
        proposer=found.proposer,
        authors=found.authors,
        reason=reason.text if reason else None,
        reason_by=reason.by if reason else None,
        created_at=found.proposed_at,
        updated_at=found.updated_at,
        evidence=evidence.evidence,
        decision=found.decision,
        waived=found.activation.waivers if found.activation else (),
        untried_fixtures=found.waiting and bool(added_since(loop, found)),
        undoes=proposal.undoes,
        merged=proposal.merged,
        copy_of=proposal.copy_of,
        first_proposer=proposal.first_proposer,
        successor=found.successor,
        outdated=found.is_outdated(loop.scheduled_by_loopy),
        withdrawn=found.withdrawn,
        adopted=proposal.adopted,
        imported=found.imported,
        redacted=found.redacted,
        base_redacted=found.base_redacted,
        interrupted=interrupted,
        damaged=damage,
    )


def _evidence(home: Home, loop_id: str, found: Candidate) -> tuple[Evidence, str | None]:
    """With the damage, if that is why only the stream's part of it is left."""
    if found.redacted or found.base_redacted:
        return _from_stream(found.proposal, "redacted" if found.redacted else "base redacted"), None
    try:
        return home.files.evidence(loop_id, found.id, found.proposal), None
    except Refused as damage:
        return _from_stream(found.proposal, "evidence unavailable"), damage.message


def _from_stream(proposal: ev.Proposed, why: str) -> Evidence:
    fatal = [GateResult(code, "fatal", why) for code in proposal.fatal]
    waivable = [GateResult(code, "waiver-required", why) for code in proposal.required]
    return Evidence(
        base_spec_hash=proposal.base_hash,
        candidate_spec_hash=proposal.spec_hash,
        summary=why,
        gates=(*fatal, *waivable),
    )


def _precedents(stream: Stream, loop: Loop, found: Candidate) -> tuple[Precedent, ...]:
    before = None if found.status == "candidate" else found.seq
    names = views.turned_down(stream, loop.id, found.proposal.spec_hash, before, MAX_PRECEDENTS)
    earlier = (find_candidate(stream, loop.id, name) for name in names)
    return tuple(Precedent(each.id, each.status, each.decision) for each in earlier)


def _failing_fixtures(home: Home, loop: Loop, found: Candidate) -> tuple[FixtureResult, ...]:
    try:
        failed = failing_since(home, loop, found)
    except Refused as damage:
        failed = {"a fixture that cannot be read": damage.message}
    return tuple(FixtureResult(name, False, detail) for name, detail in failed.items())
