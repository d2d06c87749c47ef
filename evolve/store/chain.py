"""The hash chain: each event's hash covers its own columns and the hash before it."""

from collections.abc import Sequence

import msgspec

from evolve.hashing import digest

COLUMNS = "seq, at, loop, candidate, type, actor, os_user, surface, data"
GENESIS = "0" * 64


def link(previous: str, columns: Sequence[object]) -> str:
    """`data` is hashed as the text that is stored, so no later encoder can change an old hash."""
    return digest(msgspec.json.encode((previous, *columns)))
