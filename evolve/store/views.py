"""The queries that listings make of the views."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from evolve.lifecycle.candidate import STATUS_AFTER
from evolve.lifecycle.values import Role, Status
from evolve.store.stream import Stream

FEW = 100
NEWEST = 2**63 - 1
AFTER_ANY_TEXT = "\U0010ffff"


class CandidateRow(Struct, frozen=True):
    seq: int
    candidate: str
    status: Status
    proposer: str
    imported: int
    redacted: int
    proposed_ms: int
    updated_ms: int
    decided_ms: int | None
    decided_by: str | None
    reason: str | None
    waivers: str | None
    data: str


class TokenRow(Struct):
    name: str
    role: Role
    created_ms: int
    created_by: str
    token_hash: str


def candidates(
    stream: Stream, loop: str, status: Status | None = None, before: int | None = None, limit: int = -1
) -> list[CandidateRow]:
    """Newest first."""
    page = "loop = :loop AND seq < :before ORDER BY seq DESC LIMIT :limit"
    if status is None:
        where = page
    elif status == "candidate":
        where = f"seq IN (SELECT seq FROM pending WHERE {page}) ORDER BY seq DESC"
    elif (few := _few_that_may_be(stream, loop, status)) is not None:
        # The `+` keeps SQLite from walking the whole loop in place of these few.
        where = f"seq IN ({', '.join(map(str, few))}) AND status = :status AND +{page}"
    else:
        where = f"status = :status AND {page}"
    return _candidates(stream, where, loop=loop, status=status, before=before or NEWEST, limit=limit)


def candidate(stream: Stream, loop: str, candidate_id: str) -> CandidateRow:
    return _candidates(stream, "loop = :loop AND candidate = :id", loop=loop, id=candidate_id)[0]


def turned_down(
    stream: Stream, loop: str, spec_hash: str, before: int | None, limit: int
) -> list[CandidateRow]:
    """Proposals of the same bytes that were rejected or rolled back, newest first."""
    where = (
        "loop = :loop AND spec_hash = :hash AND seq < :before AND status IN ('rejected', 'rolled-back')"
        " ORDER BY seq DESC LIMIT :limit"
    )
    return _candidates(stream, where, loop=loop, hash=spec_hash, before=before or NEWEST, limit=limit)


def candidates_named(stream: Stream, loop: str, prefix: str, limit: int) -> list[str]:
    """Ids that start with the prefix, or whose hash does."""
    query = """
        SELECT candidate FROM events INDEXED BY events_by_candidate
        WHERE loop = :loop AND candidate >= :low AND candidate < :high AND type = 'proposed'
        UNION ALL
        SELECT candidate FROM proposals WHERE loop = :loop AND spec_hash >= :low AND spec_hash < :high
        LIMIT :limit"""
    bounds = {"loop": loop, "low": prefix, "high": prefix + AFTER_ANY_TEXT, "limit": limit}
    return list(dict.fromkeys(name for (name,) in stream.connection.execute(query, bounds)))


def holders_of(stream: Stream, loop: str, spec_hash: str) -> Iterator[tuple[str, bool]]:
    """Candidates with a copy of these bytes, and whether the copy is their base."""
    query = """SELECT candidate, spec_hash <> :hash FROM proposals
               WHERE loop = :loop AND :hash IN (spec_hash, base_hash) ORDER BY seq DESC"""
    rows = stream.connection.execute(query, {"loop": loop, "hash": spec_hash})
    return ((name, bool(is_base)) for name, is_base in rows)


def installed_loops(stream: Stream, after: str = "", limit: int = -1) -> list[str]:
    query = "SELECT loop FROM loops WHERE loop > ? ORDER BY loop LIMIT ?"
    return [name for (name,) in stream.connection.execute(query, (after, limit))]


def latest_hash(stream: Stream, loop: str) -> str:
    """Changes whenever anything about the loop is recorded."""
    query = "SELECT hash FROM events WHERE loop = ? ORDER BY seq DESC LIMIT 1"
    row = stream.connection.execute(query, (loop,)).fetchone()
    return str(row[0]) if row else ""


def decision_numbers(
    stream: Stream, loop: str, before: int | None, limit: int, candidate: str | None = None
) -> list[int]:
    whose = (
        "seq IN (SELECT seq FROM events WHERE loop = :loop AND candidate = :id)"
        if candidate
        else "loop = :loop"
    )
    query = f"SELECT seq FROM decisions WHERE {whose} AND seq < :before ORDER BY seq DESC LIMIT :limit"
    bounds = {"loop": loop, "id": candidate, "before": before or NEWEST, "limit": limit}
    return [seq for (seq,) in stream.connection.execute(query, bounds)]


def tokens(stream: Stream) -> list[TokenRow]:
    query = f"SELECT {', '.join(TokenRow.__struct_fields__)} FROM tokens ORDER BY name"
    return [TokenRow(*row) for row in stream.connection.execute(query)]


def _few_that_may_be(stream: Stream, loop: str, status: Status) -> list[int] | None:
    """Finds a rare status from the events that lead to it. None for a common one, which a scan soon meets."""
    if status == "active":
        leading = "SELECT candidate FROM placements WHERE loop = :loop ORDER BY seq DESC LIMIT 1"
    else:
        kinds = ", ".join(f"'{fact.type}'" for fact, after in STATUS_AFTER.items() if after == status)
        leading = f"SELECT candidate FROM events WHERE loop = :loop AND type IN ({kinds}) LIMIT {FEW + 1}"
    query = f"""SELECT seq FROM ({leading}) AS leading CROSS JOIN proposals
                ON proposals.loop = :loop AND proposals.candidate = leading.candidate"""
    found = [seq for (seq,) in stream.connection.execute(query, {"loop": loop})]
    return found if len(found) <= FEW else None


def _candidates(stream: Stream, where: str, **parameters: Any) -> list[CandidateRow]:
    query = f"SELECT {', '.join(CandidateRow.__struct_fields__)} FROM candidates WHERE {where}"
    return [CandidateRow(*row) for row in stream.connection.execute(query, parameters)]
