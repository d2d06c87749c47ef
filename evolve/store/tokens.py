"""The queries about API tokens."""

import msgspec

from evolve.lifecycle.values import Role
from evolve.store.stream import Stream

_SELECT = "SELECT name, role, created_ms, created_by, loops FROM tokens"


class TokenRow(msgspec.Struct, frozen=True):
    name: str
    role: Role
    created_ms: int
    created_by: str
    loops: tuple[str, ...] | None


def live(stream: Stream) -> list[TokenRow]:
    return _rows(stream, f"{_SELECT} ORDER BY name")


def with_hash(stream: Stream, token_hash: str) -> TokenRow | None:
    named = "SELECT seq FROM events WHERE json_extract(data, '$.token_hash') = ?"
    return next(iter(_rows(stream, f"{_SELECT} WHERE seq = ({named})", token_hash)), None)


def is_on_record(stream: Stream, token_hash: str) -> bool:
    """True for every named token that was ever made, and for each former token of the owner."""
    query = "SELECT 1 FROM events WHERE json_extract(data, '$.token_hash') = ?"
    return stream.connection.execute(query, (token_hash,)).fetchone() is not None


def _rows(stream: Stream, query: str, *parameters: str) -> list[TokenRow]:
    return [
        TokenRow(name, role, at, by, loops and msgspec.json.decode(loops, type=tuple[str, ...]))
        for name, role, at, by, loops in stream.connection.execute(query, parameters)
    ]
