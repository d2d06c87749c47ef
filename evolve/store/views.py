"""Finds candidates and loops: by status, by name and by hash."""

from collections.abc import Iterator, Sequence

from msgspec import json

from evolve.lifecycle.candidate import STATUS_AFTER
from evolve.lifecycle.values import Status
from evolve.store.stream import Stream

FEW = 100
NEWEST = 2**63 - 1
AFTER_ANY_TEXT = "\U0010ffff"


def candidates(
    stream: Stream, loop: str, status: Status | None = None, before: int | None = None, limit: int = -1
) -> list[tuple[int, str]]:
    """The `seq` and id of each, newest first. For those that wait, see pending.py."""
    page = "loop = :loop AND seq < :before ORDER BY seq DESC LIMIT :limit"
    if status is None:
        source = f"proposals WHERE {page}"
    elif (few := _few_that_may_be(stream, loop, status)) is not None:
        # The `+` keeps SQLite from walking the whole loop in place of these few.
        source = f"candidates WHERE seq IN ({', '.join(map(str, few))}) AND status = :status AND +{page}"
    else:
        source = f"candidates WHERE status = :status AND {page}"
    bounds = {"loop": loop, "status": status, "before": before or NEWEST, "limit": limit}
    return stream.connection.execute(f"SELECT seq, candidate FROM {source}", bounds).fetchall()


def activated(stream: Stream, loop: str, before: int | None, limit: int) -> list[tuple[int, str]]:
    """The `seq` of each activation and the id of its candidate, newest first."""
    query = """SELECT seq, candidate FROM events WHERE type = 'activated' AND loop = ? AND seq < ?
               ORDER BY seq DESC LIMIT ?"""
    return stream.connection.execute(query, (loop, before or NEWEST, limit)).fetchall()


def latest_hashes(stream: Stream, loop: str, ids: Sequence[str]) -> list[str]:
    """Of each candidate's last event."""
    query = """SELECT (SELECT hash FROM events WHERE seq =
                        (SELECT max(+seq) FROM events WHERE loop = ? AND candidate = id.value))
               FROM json_each(?) AS id"""
    return [found for (found,) in stream.connection.execute(query, (loop, json.encode(ids).decode()))]


def same_bytes(stream: Stream, loop: str, spec_hash: str) -> Iterator[str]:
    """The proposals of these bytes, newest first."""
    query = "SELECT candidate FROM proposals WHERE loop = ? AND spec_hash = ? ORDER BY seq DESC"
    return (name for (name,) in stream.connection.execute(query, (loop, spec_hash)))


def waiting_with(stream: Stream, loop: str, spec_hash: str, adopted: bool) -> list[str]:
    """The latest few that wait with these bytes: the adopted ones, or else the others."""
    query = """SELECT candidate FROM pending WHERE loop = ? AND spec_hash = ? AND adopted = ?
               ORDER BY seq DESC LIMIT 10"""
    return [name for (name,) in stream.connection.execute(query, (loop, spec_hash, adopted))]


def turned_down(stream: Stream, loop: str, spec_hash: str, before: int | None, limit: int) -> list[str]:
    """Proposals of the same bytes that an approver rejected or rolled back, newest first."""
    query = """SELECT candidate FROM candidates WHERE loop = ? AND spec_hash = ? AND seq < ?
               AND status IN ('rejected', 'rolled-back') AND NOT withdrawn ORDER BY seq DESC LIMIT ?"""
    return [name for (name,) in stream.connection.execute(query, (loop, spec_hash, before or NEWEST, limit))]


def hashes_named(stream: Stream, loop: str, prefix: str, limit: int) -> list[str]:
    """The hashes that start with the prefix, of specs that were proposed or installed."""
    query = """
        SELECT spec_hash FROM proposals WHERE loop = :loop AND spec_hash >= :low AND spec_hash < :high
        UNION
        SELECT json_extract(data, '$.revision.spec_hash') AS installed FROM events
        WHERE type = 'installed' AND loop = :loop AND installed >= :low AND installed < :high
        LIMIT :limit"""
    bounds = {"loop": loop, "low": prefix, "high": prefix + AFTER_ANY_TEXT, "limit": limit}
    return [spec_hash for (spec_hash,) in stream.connection.execute(query, bounds)]


def candidates_named(stream: Stream, loop: str, prefix: str, limit: int) -> list[str]:
    """By the start of an id or of its hash, or by the end of an id, such as `6886-25a4888429`."""
    query = """
        SELECT candidate FROM events INDEXED BY events_by_candidate
        WHERE loop = :loop AND candidate >= :low AND candidate < :low || :end AND type = 'proposed'
        UNION ALL
        SELECT candidate FROM proposals
        WHERE loop = :loop AND spec_hash >= :hash AND spec_hash < :hash || :end
        AND (:hash = :low OR substr(candidate, -length(:low)) = :low)
        LIMIT :limit"""
    spec_hash = prefix.rpartition("-")[2] or prefix
    bounds = {"loop": loop, "low": prefix, "hash": spec_hash, "end": AFTER_ANY_TEXT, "limit": limit}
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
