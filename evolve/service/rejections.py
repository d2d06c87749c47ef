"""Turns candidates down. The loop itself does not change."""

from evolve.lifecycle import events as ev
from evolve.lifecycle.decide import candidates
from evolve.lifecycle.values import Caller
from evolve.service.home import Home
from evolve.service.inspection import find_candidate
from evolve.service.protocol.session import Attempt, deciding
from evolve.service.queries.reviews import record_of
from evolve.service.records.loops import Decided


def reject(home: Home, caller: Caller, loop_id: str, name: str, reason: str) -> Decided:
    with deciding(home, caller, Attempt("reject", loop_id, reason, name)) as (session, reason):
        loop = session.open(loop_id)
        candidate = find_candidate(session.stream, loop_id, name)
        session.append(loop_id, ev.NewEvent(candidates.reject(candidate, reason), candidate.id))
        record = record_of(home, session.stream, loop, candidate.id)
    notices = []
    if loop.drift and loop.disk.source_hash == candidate.proposal.spec_hash:
        notices.append(
            "the edit is still in place, and it is what runs;"
            f" put the recorded revision back with `loopyd evolve restore {loop_id} --reason …`"
        )
    return Decided(
        action="reject",
        loop_id=loop_id,
        candidate=record,
        spec_hash=loop.revision.spec_hash,
        active=loop.revision.active,
        notices=tuple(notices),
    )
