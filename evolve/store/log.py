"""The audit log, filtered."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct, json

from evolve.store.chain import COLUMNS
from evolve.store.stream import Stream


class Filter(Struct, frozen=True, kw_only=True):
    loop: str | None = None
    actor: str | None = None
    types: tuple[str, ...] = ()
    since: int | None = None
    until: int | None = None
    after: int | None = None
    limit: int | None = None
    """The first so many after `after`; without that, the latest so many."""


def matching(stream: Stream, wanted: Filter) -> Iterator[tuple[Any, ...]]:
    """The chain's columns and then the hash, oldest first."""
    conditions = {
        "loop = ?": wanted.loop,
        "actor = ?": wanted.actor,
        "type IN (SELECT value FROM json_each(?))": json.encode(wanted.types).decode()
        if wanted.types
        else None,
        "at >= ?": wanted.since,
        "at < ?": wanted.until,
        "seq > ?": wanted.after,
    }
    given = {condition: value for condition, value in conditions.items() if value is not None}
    order = "DESC" if wanted.limit and wanted.after is None else "ASC"
    chosen = f"SELECT seq FROM events WHERE {' AND '.join(given) or 1} ORDER BY seq {order} LIMIT ?"
    query = f"SELECT {COLUMNS}, hash FROM events WHERE seq IN ({chosen}) ORDER BY seq"
    return stream.connection.execute(query, (*given.values(), wanted.limit or -1))
