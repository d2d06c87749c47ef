"""The decisions that a person makes about a loop."""

from collections.abc import Sequence
from functools import partial

from evolve.lifecycle import events as ev
from evolve.lifecycle.values import Caller, encodable
from evolve.service.home import Home
from evolve.service.protocol.changes import change
from evolve.service.protocol.plans import plan_approval, plan_restore, plan_rollback
from evolve.service.protocol.session import Attempt
from evolve.service.records.loops import Decided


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
