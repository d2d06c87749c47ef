"""Turns candidates down, or lets their authors take them back. The loop itself does not change."""

from collections.abc import Sequence

from evolve.errors import BadInput
from evolve.lifecycle import events as ev
from evolve.lifecycle.decide import candidates
from evolve.lifecycle.loop import Loop
from evolve.lifecycle.values import Caller
from evolve.service.home import Home
from evolve.service.inspection import find_candidate, inspect, require_changeable
from evolve.service.protocol.session import Attempt, Session, deciding
from evolve.service.queries.reviews import record_of
from evolve.service.records.candidates import Rejections
from evolve.service.records.loops import Decided
from evolve.store import views
from evolve.store.stream import Stream


def reject(home: Home, caller: Caller, loop_id: str, name: str, reason: str) -> Decided:
    with deciding(home, caller, Attempt("reject", loop_id, reason, name)) as (session, reason):
        loop = session.open(loop_id)
        candidate = find_candidate(session.stream, loop_id, name)
        session.append(loop_id, *candidates.reject([candidate], reason))
        return _decided(session, "reject", loop, candidate.id)


def withdraw(home: Home, caller: Caller, loop_id: str, name: str, reason: str | None = None) -> Decided:
    with deciding(home, caller, Attempt("withdraw", loop_id, reason, name, "proposer")) as (session, reason):
        loop = session.open(loop_id)
        candidate = find_candidate(session.stream, loop_id, name)
        session.append(
            loop_id, ev.NewEvent(candidates.withdraw(candidate, caller.actor, reason), candidate.id)
        )
        return _decided(session, "withdraw", loop, candidate.id)


def reject_many(
    home: Home,
    caller: Caller,
    loop_id: str,
    reason: str,
    *,
    names: Sequence[str] = (),
    proposer: str | None = None,
    stale: bool = False,
    dry_run: bool = False,
) -> Rejections:
    """One decision, in one transaction: about those named, or those that wait and match."""
    if bool(names) == (proposer is not None or stale):
        message = "name the candidates, or else choose them by proposer or as stale"
        raise BadInput("bad-request", message, hint="give one of the two")

    def decide(stream: Stream, loop: Loop, reason: str) -> tuple[list[ev.NewEvent], Rejections]:
        if names:
            events = candidates.reject([find_candidate(stream, loop_id, name) for name in names], reason)
        else:
            waiting = home.pending.waiting(stream, loop_id)
            events = candidates.reject_waiting(loop, waiting, reason, proposer=proposer, stale=stale)
        ids = tuple(event.candidate or "" for event in events)
        notices = _edit_left(stream, loop, ids) if ids else ("no waiting candidate matches",)
        return events, Rejections(loop_id=loop_id, rejected=ids, dry_run=dry_run, notices=notices)

    attempt = Attempt("reject", loop_id, reason)
    if dry_run:
        reason = attempt.authorize(caller)
        with home.database.reading() as stream:
            loop = inspect(home, stream, loop_id)
            require_changeable(home, loop)
            return decide(stream, loop, reason)[1]
    with deciding(home, caller, attempt) as (session, reason):
        events, rejections = decide(session.stream, session.open(loop_id), reason)
        session.append(loop_id, *events)
    return rejections


def _decided(session: Session, action: str, loop: Loop, candidate_id: str) -> Decided:
    return Decided(
        action=action,
        loop_id=loop.id,
        candidate=record_of(session.home, session.stream, loop, candidate_id),
        spec_hash=loop.revision.spec_hash,
        active=loop.revision.active,
        notices=_edit_left(session.stream, loop, (candidate_id,)),
    )


def _edit_left(stream: Stream, loop: Loop, ids: Sequence[str]) -> tuple[str, ...]:
    if not loop.drift or set(ids).isdisjoint(views.same_bytes(stream, loop.id, loop.disk.source_hash or "")):
        return ()
    return (
        "the edit is still in place, and it is what runs;"
        f" put the recorded revision back with `loopyd evolve restore {loop.id} --reason …`",
    )
