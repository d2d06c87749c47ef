"""Checks the database against itself: the chain, and the schema that protects and presents it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing

from evolve.errors import Refused, Unavailable
from evolve.lifecycle.events import Event
from evolve.store.chain import COLUMNS, GENESIS, link
from evolve.store.schema import copy_in_memory
from evolve.store.stream import Stream, decode_event


def chained_events(stream: Stream) -> Iterator[Event]:
    """Every event in order, up to the first that breaks the chain."""
    previous, seq = GENESIS, 0
    try:
        for *columns, stored in stream.connection.execute(f"SELECT {COLUMNS}, hash FROM events ORDER BY seq"):
            seq += 1
            if columns[0] != seq:
                raise Refused("broken-chain", f"event {seq} is missing: the next one is {columns[0]}")
            previous = link(previous, columns)
            if previous != stored:
                raise Refused("broken-chain", f"event {seq} does not match its hash: it was altered")
            yield decode_event(columns)
    except (sqlite3.DatabaseError, Unavailable) as error:
        raise Refused("broken-chain", f"the chain cannot be read past event {seq}: {error}") from None


def schema_faults(stream: Stream) -> Iterator[str]:
    """A changed view misleads as well as a changed row. Views of an auditor's own are welcome."""
    with closing(copy_in_memory()) as blank:
        expected = _definitions(blank)
    actual = _definitions(stream.connection)
    for (kind, name), definition in expected.items():
        if (kind, name) not in actual:
            yield f"the {kind} `{name}` is missing"
        elif actual[kind, name] != definition:
            yield f"the {kind} `{name}` was altered"
    for kind, name in actual.keys() - expected.keys():
        if kind == "trigger":
            yield f"the trigger `{name}` is not one of ours"


def _definitions(connection: sqlite3.Connection) -> dict[tuple[str, str], list[str]]:
    rows = connection.execute("SELECT type, name, sql FROM sqlite_master WHERE sql IS NOT NULL")
    return {(kind, name): sql.rstrip(";").split() for kind, name, sql in rows}
