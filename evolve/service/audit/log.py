"""Reads the stream, for people and for shipping to a log store."""

import os
from collections.abc import Iterator
from typing import Any

from msgspec import Raw, Struct

from evolve.errors import BadInput
from evolve.lifecycle.events import FACT_TYPES
from evolve.service.home import Home
from evolve.service.queries.timeline import Moment, moment
from evolve.store.log import Filter, matching
from evolve.store.stream import decode_event
from evolve.wording import listed

__all__ = ["Filter", "moments", "shipped"]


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


def moments(home: Home, wanted: Filter) -> Iterator[Moment]:
    return (moment(decode_event(row[:-1])) for row in _rows(home, wanted))


def shipped(home: Home, wanted: Filter) -> Iterator[Shipped]:
    host = os.uname().nodename
    for seq, at, loop, candidate, kind, actor, os_user, surface, data, event_hash in _rows(home, wanted):
        yield Shipped(host, seq, at, loop, candidate, kind, actor, os_user, surface, Raw(data), event_hash)


def _rows(home: Home, wanted: Filter) -> Iterator[tuple[Any, ...]]:
    if unknown := [kind for kind in wanted.types if kind not in FACT_TYPES]:
        raise BadInput(
            "unknown-type",
            f"no event has the type {listed(unknown)}",
            hint=f"choose from {listed(FACT_TYPES)}",
        )
    with home.database.reading() as stream:
        yield from matching(stream, wanted)
