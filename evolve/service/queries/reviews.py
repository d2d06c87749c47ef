"""Reads candidates: the views give their state, and their evidence files the rest."""

from typing import Any

import msgspec

from evolve.comparator.evidence import SCHEMA_VERSION, Evidence, GateResult
from evolve.errors import Refused
from evolve.lifecycle import events as ev
from evolve.lifecycle.state import is_stale
from evolve.lifecycle.values import Status
from evolve.service.home import Home
from evolve.service.records import CandidateRecord, Decision, Precedent
from evolve.service.site import Site, find_candidate, inspect, require_imported
from evolve.store import views
from evolve.store.files import proposal_files
from evolve.store.stream import Stream

MAX_PRECEDENTS = 3


def candidates(
    home: Home, loop_id: str, *, limit: int, status: Status | None = None, before: int | None = None
) -> list[CandidateRecord]:
    """One page, newest first."""
    with home.database.reading() as stream:
        site = inspect(home, stream, loop_id)
        require_imported(home, site)
        rows = views.candidates(stream, loop_id, status, before, limit)
    return [_record(home, site, row) for row in rows]


def candidate(home: Home, loop_id: str, name: str) -> CandidateRecord:
    """One candidate, with all its files checked."""
    with home.database.reading() as stream:
        site = inspect(home, stream, loop_id)
        require_imported(home, site)
        found = find_candidate(stream, loop_id, name)
        record = record_of(home, stream, site, found.id)
    try:
        for file, expected in (
            {} if found.redacted else proposal_files(loop_id, found.id, found.proposal).items()
        ):
            home.files.read(file, expected)
    except Refused as damage:
        return msgspec.structs.replace(record, damaged=damage.message)
    return record


def version(home: Home, loop_id: str) -> str:
    """Changes whenever any page of `candidates` may have."""
    with home.database.reading() as stream:
        site = inspect(home, stream, loop_id)
        return f"{views.latest_hash(stream, loop_id)}-{site.found.source_hash}"


def record_of(home: Home, stream: Stream, site: Site, candidate_id: str) -> CandidateRecord:
    row = views.candidate(stream, site.id, candidate_id)
    record = _record(home, site, row)
    before = None if row.status == "candidate" else row.seq
    earlier = views.turned_down(stream, site.id, record.candidate_spec_hash, before, MAX_PRECEDENTS)
    precedents = tuple(Precedent(each.candidate, each.status, _decision(each)) for each in earlier)
    return msgspec.structs.replace(record, precedents=precedents)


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


def _record(home: Home, site: Site, row: views.CandidateRow) -> CandidateRecord:
    proposal = msgspec.json.decode(row.data, type=ev.Proposed)
    damaged = None
    try:
        evidence = _from_stream(proposal, "redacted") if row.redacted else None
        evidence = evidence or home.files.evidence(site.id, row.candidate, proposal)
    except Refused as damage:
        evidence, damaged = _from_stream(proposal, "evidence unavailable"), damage.message
    recorded: dict[str, Any] = {
        "base_spec_hash": proposal.base_hash,
        "candidate_spec_hash": proposal.spec_hash,
        "base_score": proposal.base_score,
        "candidate_score": proposal.score,
    }
    interrupted = bool(site.loop.interrupted and site.loop.interrupted.candidate == row.candidate)
    adopted_hash = proposal.spec_hash if proposal.adopted else None
    pending = row.status == "candidate" and not interrupted
    return CandidateRecord(
        **verdict_fields(evidence) | recorded,
        id=row.candidate,
        loop_id=site.id,
        seq=row.seq,
        status=row.status,
        stale=pending and is_stale(proposal.base_hash, adopted_hash, site.revision, site.found.source_hash),
        proposer=row.proposer,
        created_at=row.proposed_ms,
        updated_at=row.updated_ms,
        evidence=evidence.evidence,
        decision=_decision(row),
        copy_of=proposal.copy_of,
        adopted=proposal.adopted,
        imported=bool(row.imported),
        redacted=bool(row.redacted),
        interrupted=interrupted,
        damaged=damaged,
    )


def _from_stream(proposal: ev.Proposed, why: str) -> Evidence:
    fatal = [GateResult(code, "fatal", why) for code in proposal.fatal]
    waivable = [GateResult(code, "waiver-required", why) for code in proposal.required]
    return Evidence(
        base_spec_hash=proposal.base_hash,
        candidate_spec_hash=proposal.spec_hash,
        summary=why,
        gates=(*fatal, *waivable),
    )


def _decision(row: views.CandidateRow) -> Decision | None:
    if row.decided_by is None or row.decided_ms is None:
        return None
    waivers = msgspec.json.decode(row.waivers or "[]", type=tuple[str, ...])
    return Decision(row.decided_by, row.reason or "", row.decided_ms, waivers)
