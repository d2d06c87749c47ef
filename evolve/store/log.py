"""The audit log, filtered.

Each type of event is read from its own run of an index, in order, and only until the page is full. So a page
costs the same however many events of other types, loops or actors lie between its rows.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct, json

from evolve.store.chain import COLUMNS
from evolve.store.stream import Stream

GATES = "json_extract(data, '$.fatal', '$.required', '$.waivers')"
NAMES_A_GATE = f"""instr({GATES}, '"')"""
"""Word for word as in the index `events_gating`, or SQLite cannot use it."""


class Filter(Struct, frozen=True, kw_only=True):
    loop: str | None = None
    within: tuple[str, ...] | None = None
    """The only loops that the reader may see."""
    candidate: str | None = None
    """Needs `loop`."""
    actor: str | None = None
    gate: str | None = None
    types: tuple[str, ...] = ()
    decisions: bool = False
    """Only what the `decisions` view shows."""
    imported: bool = True
    """Whether to include history that was brought in from Loopy."""
    since: int | None = None
    until: int | None = None
    after: int | None = None
    before: int | None = None
    limit: int | None = None
    """The first so many after `after`; without that, the latest so many."""


def matching(stream: Stream, wanted: Filter) -> Iterator[tuple[Any, ...]]:
    """The chain's columns and then the hash, oldest first."""
    types = wanted.types or distinct(stream, "type")
    loops = wanted.within
    if wanted.loop is not None:
        loops = (wanted.loop,) if loops is None or wanted.loop in loops else ()
    first, last = _span(stream, wanted)
    conditions = {
        "type IN (SELECT value FROM json_each(?))": _array(
            _in_decisions(stream, types) if wanted.decisions else types
        ),
        "loop IN (SELECT value FROM json_each(?))": None if loops is None else _array(loops),
        "candidate = ?": wanted.candidate,
        "actor = ?": wanted.actor,
        f"{NAMES_A_GATE} AND {GATES} IN (SELECT value FROM json_each(?))": _sets_with(stream, wanted.gate),
        "surface <> ?": None if wanted.imported else "import",
        "at >= ?": wanted.since,
        "at < ?": wanted.until,
        "seq >= ?": first,
        "seq <= ?": last,
    }
    given = {condition: value for condition, value in conditions.items() if value is not None}
    order = "DESC" if wanted.limit and wanted.after is None else "ASC"
    chosen = f"""SELECT seq FROM events INDEXED BY {_index(wanted, by_loop=loops is not None)}
                 WHERE {" AND ".join(given)} ORDER BY seq {order} LIMIT ?"""
    query = f"SELECT {COLUMNS}, hash FROM events WHERE seq IN ({chosen}) ORDER BY seq"
    return stream.connection.execute(query, (*given.values(), wanted.limit or -1))


def distinct(stream: Stream, column: str, where: str = "1") -> list[str]:
    """The values of an indexed column, by one seek for each. DISTINCT would read the whole index."""
    following = f"SELECT {column} FROM events WHERE {where} AND {column} > value ORDER BY 1 LIMIT 1"
    query = f"""WITH RECURSIVE found(value) AS (
                  VALUES ('') UNION ALL SELECT ({following}) FROM found WHERE value NOTNULL)
                SELECT value FROM found WHERE value > '' """
    return [value for (value,) in stream.connection.execute(query)]


def _sets_with(stream: Stream, gate: str | None) -> str | None:
    """An index cannot hold each gate of a list, but it holds the lists, and the same few keep coming back."""
    if gate is None:
        return None
    return _array([gates for gates in distinct(stream, GATES, NAMES_A_GATE) if f'"{gate}"' in gates])


def _in_decisions(stream: Stream, types: Sequence[str]) -> list[str]:
    """Asks the view about the latest event of each type, so that its list is not repeated here."""
    latest = "SELECT (SELECT max(seq) FROM events WHERE type = kind.value) FROM json_each(?) AS kind"
    query = f"SELECT type FROM decisions WHERE seq IN ({latest})"
    return [kind for (kind,) in stream.connection.execute(query, (_array(types),))]


def _span(stream: Stream, wanted: Filter) -> tuple[int, int]:
    """The first and last number that can match. Times need not rise with numbers, so they only narrow it."""
    first, last = 1, stream.head()[0]
    if wanted.since is not None or wanted.until is not None:
        query = """SELECT coalesce(min(seq), 1), coalesce(max(seq), 0) FROM events INDEXED BY events_by_time
                   WHERE at >= coalesce(?, -9e18) AND at < coalesce(?, 9e18)"""
        first, last = stream.connection.execute(query, (wanted.since, wanted.until)).fetchone()
    return max(first, (wanted.after or 0) + 1), min(last, (wanted.before or last + 1) - 1)


def _index(wanted: Filter, *, by_loop: bool) -> str:
    """SQLite has no statistics here, so it is told which filter is likely to be the narrowest."""
    if wanted.candidate is not None:
        return "events_by_candidate"
    if wanted.gate is not None:
        return "events_gating"
    if wanted.actor is not None:
        return "events_by_type_and_actor"
    return "events_by_type_and_loop" if by_loop else "events_by_type"


def _array(values: Sequence[str]) -> str:
    return json.encode(values).decode()
