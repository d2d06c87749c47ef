"""Reads candidates: the views give their state, and their evidence files the rest."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import msgspec
from msgspec.structs import replace

from evolve.comparator.evidence import SCHEMA_VERSION, Evidence, GateResult
from evolve.errors import Refused
from evolve.lifecycle import events as ev
from evolve.lifecycle.candidate import is_stale
from evolve.lifecycle.loop import Loop
from evolve.lifecycle.values import Status
from evolve.service.home import Home
from evolve.service.inspection import find_candidate, inspect, require_imported
from evolve.service.records.candidates import CandidateRecord, Decision, Precedent
from evolve.store import views
from evolve.store.files import proposal_files
from evolve.store.stream import Stream

MAX_PRECEDENTS = 3

Reader = Callable[[Home, str, views.CandidateRow], CandidateRecord]


def candidates(
    home: Home, loop_id: str, *, limit: int, status: Status | None = None, before: int | None = None
) -> list[CandidateRecord]:
    """One page, newest first."""
    with home.database.reading() as stream:
        loop = inspect(home, stream, loop_id)
        require_imported(home, loop)
        rows = views.candidates(stream, loop_id, status, before, limit)
    return [_record(home, loop, row, _remembered) for row in rows]


def candidate(home: Home, loop_id: str, name: str) -> CandidateRecord:
    """One candidate, with all its files checked."""
    with home.database.reading() as stream:
        loop = inspect(home, stream, loop_id)
        require_imported(home, loop)
        found = find_candidate(stream, loop_id, name)
        record = record_of(home, stream, loop, found.id)
    try:
        for file, expected in (
            {} if found.redacted else proposal_files(loop_id, found.id, found.proposal).items()
        ):
            home.files.read(file, expected)
    except Refused as damage:
        return replace(record, damaged=damage.message)
    return record


def version(home: Home, loop_id: str) -> str:
    """Changes whenever any page of `candidates` may have."""
    with home.database.reading() as stream:
        loop = inspect(home, stream, loop_id)
        return f"{views.latest_hash(stream, loop_id)}-{loop.disk.source_hash}"


def record_of(home: Home, stream: Stream, loop: Loop, candidate_id: str) -> CandidateRecord:
    row = views.candidate(stream, loop.id, candidate_id)
    record = _record(home, loop, row, _stored)
    before = None if row.status == "candidate" else row.seq
    earlier = views.turned_down(stream, loop.id, record.candidate_spec_hash, before, MAX_PRECEDENTS)
    precedents = tuple(Precedent(each.candidate, each.status, _decision(each)) for each in earlier)
    return replace(record, precedents=precedents)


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


def _record(home: Home, loop: Loop, row: views.CandidateRow, read: Reader) -> CandidateRecord:
    """The stored record, with what depends on how the loop stands now."""
    try:
        record = read(home, loop.id, row)
    except Refused as damage:
        record = replace(_stored(home, loop.id, row, lost="evidence unavailable"), damaged=damage.message)
    if loop.state.interrupted and loop.state.interrupted.candidate == record.id:
        return replace(record, interrupted=True)
    adopted_hash = record.candidate_spec_hash if record.adopted else None
    stale = is_stale(record.base_spec_hash or "", adopted_hash, loop.revision, loop.disk.source_hash)
    return replace(record, stale=True) if stale and record.status == "candidate" else record


def _stored(home: Home, loop_id: str, row: views.CandidateRow, lost: str | None = None) -> CandidateRecord:
    proposal = msgspec.json.decode(row.data, type=ev.Proposed)
    lost = "redacted" if row.redacted else lost
    evidence = _from_stream(proposal, lost) if lost else home.files.evidence(loop_id, row.candidate, proposal)
    recorded: dict[str, Any] = {
        "base_spec_hash": proposal.base_hash,
        "candidate_spec_hash": proposal.spec_hash,
        "base_score": proposal.base_score,
        "candidate_score": proposal.score,
    }
    return CandidateRecord(
        **verdict_fields(evidence) | recorded,
        id=row.candidate,
        loop_id=loop_id,
        seq=row.seq,
        status=row.status,
        stale=False,
        proposer=row.proposer,
        created_at=row.proposed_ms,
        updated_at=row.updated_ms,
        evidence=evidence.evidence,
        decision=_decision(row),
        copy_of=proposal.copy_of,
        adopted=proposal.adopted,
        imported=bool(row.imported),
        redacted=bool(row.redacted),
    )


_remembered = lru_cache(maxsize=256)(_stored)
"""For lists. A row names its evidence by hash, so the same row always gives the same record."""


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
