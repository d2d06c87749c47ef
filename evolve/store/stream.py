"""Appends events, and reads the few that a decision folds."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

import msgspec

from evolve.errors import Unavailable
from evolve.lifecycle import events as ev
from evolve.lifecycle.candidate import CANDIDATE_FACTS, Candidate, fold_candidate
from evolve.lifecycle.state import HEAD_FACTS, LoopState, fold_loop
from evolve.lifecycle.values import Caller
from evolve.store.chain import COLUMNS, GENESIS, link

Kinds = tuple[type[ev.Fact], ...]


class Stream:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection

    def head(self) -> tuple[int, str]:
        """The last event's number and hash."""
        row = self.connection.execute("SELECT seq, hash FROM events ORDER BY seq DESC LIMIT 1").fetchone()
        return row or (0, GENESIS)

    def hash_at(self, seq: int) -> str | None:
        row = self.connection.execute("SELECT hash FROM events WHERE seq = ?", (seq,)).fetchone()
        return str(row[0]) if row else GENESIS if seq == 0 else None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Everything appended inside lands together or not at all."""
        if self.connection.in_transaction:
            yield
            return
        self.connection.execute("BEGIN IMMEDIATE")
        with self.connection:
            yield

    def append(self, loop: str | None, caller: Caller, at: int, events: Iterable[ev.NewEvent]) -> int:
        """Returns the number of the last event."""
        with self.transaction():
            seq, previous = self.head()
            for event in events:
                seq += 1
                data = msgspec.json.encode(event.fact).decode()
                who = (caller.actor, caller.os_user, caller.surface)
                columns = (seq, at, loop, event.candidate, event.fact.type, *who, data)
                previous = link(previous, columns)
                self.connection.execute(
                    f"INSERT INTO events ({COLUMNS}, hash) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                    (*columns, previous),
                )
        return seq

    def state(self, loop: str) -> LoopState:
        return fold_loop(self.latest(loop, HEAD_FACTS))

    def latest(self, loop: str, kinds: Kinds) -> Iterator[ev.Event]:
        """One event of each type."""
        latest = """SELECT (SELECT max(seq) FROM events WHERE loop = ? AND type = kind.value)
                    FROM json_each(?) AS kind"""
        return self.events(f"seq IN ({latest})", loop, type_names(kinds))

    def candidate(self, loop: str, candidate: str) -> Candidate | None:
        own = """SELECT seq FROM events
                 WHERE loop = ? AND candidate = ? AND type IN (SELECT value FROM json_each(?))"""
        return fold_candidate(self.events(f"seq IN ({own})", loop, candidate, type_names(CANDIDATE_FACTS)))

    def history(self, loop: str, kinds: Kinds) -> Iterator[ev.Event]:
        own = "SELECT seq FROM events WHERE loop = ? AND type IN (SELECT value FROM json_each(?))"
        return self.events(f"seq IN ({own})", loop, type_names(kinds))

    def maybe_interrupted(self) -> list[str]:
        """The only loops that can have an intent with no outcome: a writer recovers before it adds one."""
        latest = "SELECT max((SELECT max(seq) FROM events WHERE type = kind.value)) FROM json_each(?) AS kind"
        for event in self.events(f"seq = ({latest})", type_names((ev.Intent,))):
            if event.loop and isinstance(event.fact, ev.Intent):
                return [event.loop, *event.fact.unsettled]
        return []

    def events(self, where: str, *parameters: object) -> Iterator[ev.Event]:
        rows = self.connection.execute(f"SELECT {COLUMNS} FROM events WHERE {where} ORDER BY seq", parameters)
        return map(decode_event, rows)


def decode_event(row: Sequence[Any]) -> ev.Event:
    seq, at, loop, candidate, kind, actor, os_user, surface, data = row
    return ev.Event(seq, at, loop, candidate, actor, os_user, surface, decode_fact(seq, kind, data))


def decode_fact(seq: int, kind: str, data: str) -> ev.Fact:
    try:
        return msgspec.json.decode(data, type=ev.FACT_TYPES[kind])
    except (KeyError, msgspec.DecodeError):
        raise Unavailable(
            "bad-event", f"event {seq} is not one that this loopyd wrote", hint="run `loopyd audit verify`"
        ) from None


@cache
def type_names(kinds: Kinds) -> str:
    return msgspec.json.encode(
        [name for name, kind in ev.FACT_TYPES.items() if issubclass(kind, kinds)]
    ).decode()
