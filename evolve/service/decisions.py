"""The decisions that a person makes about a loop."""

from collections.abc import Sequence
from functools import partial

from evolve.lifecycle import decide
from evolve.lifecycle import events as ev
from evolve.lifecycle.values import Caller, encodable
from evolve.service.home import Home
from evolve.service.protocol.changes import change
from evolve.service.protocol.plans import plan_approval, plan_restore, plan_rollback
from evolve.service.queries.reviews import record_of
from evolve.service.records import Decided
from evolve.service.session import Attempt, deciding
from evolve.service.site import find_candidate


def approve(
    home: Home,
    caller: Caller,
    loop_id: str,
    name: str,
    reason: str,
    waivers: Sequence[str] = (),
    *,
    dry_run: bool = False,
) -> Decided:
    distinct = list(dict.fromkeys(encodable("waiver", waiver) for waiver in waivers))
    planner = partial(plan_approval, name=name, actor=caller.actor, waivers=distinct)
    return change(
        home, caller, Attempt("approve", loop_id, reason, name, retries=ev.Approved), planner, dry_run=dry_run
    )


def roll_back(
    home: Home,
    caller: Caller,
    loop_id: str,
    reason: str,
    *,
    to: str | None = None,
    expected: str | None = None,
    dry_run: bool = False,
) -> Decided:
    planner = partial(plan_rollback, to=to, expected=expected)
    attempt = Attempt("rollback", loop_id, reason, retries=None if to or expected else ev.RollingBack)
    return change(home, caller, attempt, planner, dry_run=dry_run)


def restore(home: Home, caller: Caller, loop_id: str, reason: str) -> Decided:
    return change(
        home, caller, Attempt("restore", loop_id, reason, retries=ev.Restoring), plan_restore, dry_run=False
    )


def reject(home: Home, caller: Caller, loop_id: str, name: str, reason: str) -> Decided:
    with deciding(home, caller, Attempt("reject", loop_id, reason, name)) as (session, reason):
        site = session.open(loop_id)
        candidate = find_candidate(session.stream, loop_id, name)
        session.append(loop_id, ev.Draft(decide.reject(candidate, reason), candidate.id))
        record = record_of(home, session.stream, site, candidate.id)
    notices = []
    if site.drift and site.found.source_hash == candidate.proposal.spec_hash:
        notices.append(
            "the edit is still in place, and it is what runs;"
            f" put the recorded revision back with `loopyd evolve restore {loop_id} --reason …`"
        )
    return Decided(
        action="reject",
        loop_id=loop_id,
        candidate=record,
        spec_hash=site.revision.spec_hash,
        active=site.revision.active,
        notices=tuple(notices),
    )
