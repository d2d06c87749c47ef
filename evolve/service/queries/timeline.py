"""Events as people read them."""

from collections.abc import Iterator

from evolve.errors import BadInput
from evolve.lifecycle import events as ev
from evolve.service.home import Home
from evolve.service.inspection import find_candidate, inspect
from evolve.service.queries.phrases import detail_of, words_for
from evolve.service.records import Record
from evolve.store.log import Filter, distinct, matching
from evolve.store.stream import Stream, decode_event
from evolve.wording import listed


class Moment(Record, frozen=True, kw_only=True):
    seq: int
    at: int
    type: str
    loop_id: str | None = None
    candidate: str | None = None
    actor: str
    os_user: str
    surface: str
    words: str
    """What the actor did, such as `rolled back`."""
    reason: str | None = None
    gates: tuple[str, ...] = ()
    """Those that a proposal raised."""
    waivers: tuple[str, ...] = ()
    detail: str = ""


def decisions(
    home: Home, loop_id: str, *, limit: int, before: int | None = None, candidate: str | None = None
) -> list[Moment]:
    """One page of a loop's timeline, or of one candidate's, newest first."""
    with home.database.reading() as stream:
        require_loop(home, stream, loop_id, ("installed",))
        only = find_candidate(stream, loop_id, candidate).id if candidate else None
        wanted = Filter(loop=loop_id, candidate=only, decisions=True, before=before, limit=limit)
        return list(_moments(stream, wanted))[::-1]


def moments(home: Home, wanted: Filter) -> Iterator[Moment]:
    """Of any loop, or of none, oldest first."""
    with home.database.reading() as stream:
        require_known(home, stream, wanted)
        yield from _moments(stream, wanted)


def loops_on_record(home: Home) -> list[str]:
    """Uninstalled ones too."""
    with home.database.reading() as stream:
        return distinct(stream, "loop")


def require_loop(home: Home, stream: Stream, loop_id: str, types: tuple[str, ...] = ()) -> None:
    """One that such an event names needs neither its artifact nor the registry, which may be unreadable."""
    if not (loop_id.isascii() and any(matching(stream, Filter(loop=loop_id, types=types, limit=1)))):
        inspect(home, stream, loop_id)


def require_known(home: Home, stream: Stream, wanted: Filter) -> None:
    """A misspelt loop, type or gate must not pass for an empty history."""
    if wanted.loop is not None and wanted.within is None:
        require_loop(home, stream, wanted.loop)
    _require_among("type", wanted.types, tuple(ev.FACT_TYPES))
    # The record may name a gate that the catalogue no longer has.
    if wanted.gate is not None and not any(matching(stream, Filter(gate=wanted.gate, limit=1))):
        from evolve.comparator.gates.catalogue import GATES

        _require_among("gate", (wanted.gate,), tuple(gate.id for gate in GATES))


def _require_among(what: str, given: tuple[str, ...], known: tuple[str, ...]) -> None:
    if unknown := [name[:64] for name in given if name not in known]:
        message = f"no event has the {what} {listed(unknown[:5])}"
        raise BadInput(f"unknown-{what}", message, hint=f"choose from {listed(sorted(known))}")


def _moments(stream: Stream, wanted: Filter) -> Iterator[Moment]:
    return (moment(decode_event(row[:-1])) for row in matching(stream, wanted))


def moment(event: ev.Event) -> Moment:
    fact = event.fact
    return Moment(
        seq=event.seq,
        at=event.at,
        type=fact.type,
        loop_id=event.loop,
        candidate=event.candidate,
        actor=event.actor,
        os_user=event.os_user,
        surface=event.surface,
        words=words_for(fact),
        reason=getattr(fact, "reason", None) or None,
        gates=(*fact.fatal, *fact.required) if isinstance(fact, ev.Proposed) else (),
        waivers=getattr(fact, "waivers", ()),
        detail=detail_of(fact),
    )
