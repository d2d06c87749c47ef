"""Reads the stream as it is stored, for shipping to a log store, and follows it as it grows."""

import os
from collections.abc import Iterator

from msgspec import Raw, Struct
from msgspec.structs import replace

from evolve.errors import Unavailable
from evolve.service.home import Home
from evolve.service.queries.timeline import require_known
from evolve.store.log import Filter, matching

__all__ = ["Filter", "following", "shipped"]


class Shipped(Struct, rename="camel"):
    """An event with all that its hash covers. `host` and `seq` tell it apart among many streams."""

    host: str
    seq: int
    at: int
    loop: str | None
    candidate: str | None
    type: str
    actor: str
    os_user: str
    surface: str
    data: Raw
    hash: str


def shipped(home: Home, wanted: Filter) -> Iterator[Shipped]:
    host = os.uname().nodename
    with home.database.reading() as stream:
        require_known(home, stream, wanted)
        for seq, at, loop, candidate, kind, actor, os_user, surface, data, link in matching(stream, wanted):
            yield Shipped(host, seq, at, loop, candidate, kind, actor, os_user, surface, Raw(data), link)


def following(home: Home, wanted: Filter) -> Iterator[Filter]:
    """Filters without end: each takes up where the last one stopped, and stops at the head as it is then."""
    seen: tuple[int, str] | None = None
    while True:
        with home.database.reading() as stream:
            if seen and stream.hash_at(seen[0]) != seen[1]:
                message = f"the history was replaced: event {seen[0]} is not the one that was read"
                raise Unavailable("history-replaced", message, hint="run `loopyd audit verify`")
            seen = stream.head()
        yield replace(wanted, before=seen[0] + 1)
        wanted = replace(wanted, after=max(seen[0], wanted.after or 0), limit=None)
