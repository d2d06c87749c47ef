"""Standing orders: carries out the rollback that an approver arranged in advance, or calls it off."""

from contextlib import suppress

from evolve.comparator.runs import RunSummary
from evolve.host.runs import RunFolders
from evolve.host.unfinished import is_scheduled
from evolve.lifecycle import events as ev
from evolve.lifecycle.decide import orders, rollback
from evolve.lifecycle.decide.orders import Due, Firing
from evolve.lifecycle.decide.plan import Busy, Plan, Situation
from evolve.lifecycle.values import Caller
from evolve.service.home import Home, now
from evolve.service.inspection import inspect
from evolve.service.output import can_rebuild
from evolve.service.protocol.changes import change
from evolve.service.protocol.facts import LoopFacts
from evolve.service.protocol.session import Attempt, deciding, writing
from evolve.service.rebuilds import rebuild
from evolve.service.reports import report_of

FIRINGS = """SELECT time_ms, ended_ms, exit_status FROM runs
             WHERE loop = ? AND seq > ? AND exit_status IS NOT NULL AND NOT inconclusive
             ORDER BY seq LIMIT ?"""


class _Lapsed(Exception):
    """Someone else settled the order, or kept or replaced the revision, while we waited our turn."""


def settle(home: Home, caller: Caller, loop_id: str, wait_ms: int = 0) -> None:
    """Safe to call at any time, from any number of processes. A run that is going puts it off."""
    with home.database.reading() as stream:
        interrupted = stream.state(loop_id).interrupted
    if interrupted:
        with writing(home, caller):  # This recovers it.
            pass
    with home.database.reading() as stream:
        facts = LoopFacts(home, stream, inspect(home, stream, loop_id))
        loop, order, result = facts.loop, facts.loop.state.order, _result(facts)
    if loop.installed and loop.state.left_unbuilt_by_order and can_rebuild(loop):
        with suppress(Busy):
            rebuild(home, caller, loop_id, retire_runs=True)
    if order is None or result is None or not loop.installed:
        return
    if isinstance(result, ev.TrialPassed):
        with writing(home, order.approver) as session:
            if session.open(loop_id).state.order == order:
                session.append(loop_id, ev.NewEvent(result, order.activation.candidate))
        return

    def rules(facts: LoopFacts, situation: Situation, _reason: str) -> Plan:
        if not isinstance(due := _result(facts), Due):
            raise _Lapsed
        way = facts.way_back(None)
        return rollback.roll_back(facts.loop, situation, way, due.command, f"standing order: {due.reason}")

    attempt = Attempt("rollback", loop_id, result.reason)
    with suppress(_Lapsed, Busy):
        done = change(home, order.approver, attempt, rules, wait_ms)
        by = f"by {order.approver.actor}'s {done.plan.intent.reason}"
        home.tell(f"rolled back `{loop_id}` revision {done.plan.candidate}, {by}")
        for notice in report_of(home, order.approver, attempt, done).notices:
            home.tell(notice)


def showed_nothing(runs: RunFolders, since: int) -> bool:
    """Whether a firing that exited 0 left its run waiting, or never touched it.

    A cap that it met is in the journal. With no `default` journal, its exit status is all there is to go by.
    """
    defaults = runs.defaults()
    waits = any(run.status == "paused" or _is_undecided(run) for run in defaults)
    return waits or (bool(defaults) and not runs.written_since(since))


def _is_undecided(run: RunSummary) -> bool:
    """Loopy's scheduler never returns to a run, so one of its own that parks has ended well."""
    if run.integrity == "locked":
        return True
    troubled = run.capped or run.status == "uncertain"
    waits = run.resumable and not troubled and (run.mid_iteration or run.status == "stopped")
    return waits and not is_scheduled(run.run_id)


def why_due(facts: LoopFacts) -> str | None:
    result = _result(facts)
    return result.reason if isinstance(result, Due) else None


def keep(home: Home, caller: Caller, loop_id: str, reason: str, expected: str | None = None) -> str | None:
    """Returns the candidate that is now there to stay."""
    with deciding(home, caller, Attempt("keep", loop_id, reason)) as (session, reason):
        loop = session.open(loop_id)
        expected = LoopFacts(home, session.stream, loop).full_id(expected)
        kept = orders.keep(
            loop,
            expected,
            session.stream.candidate(loop_id, loop.revision.active or ""),
            caller.actor,
            reason,
        )
        session.append(loop_id, ev.NewEvent(kept, loop.revision.active))
    return loop.revision.active


def _result(facts: LoopFacts) -> Due | ev.TrialPassed | None:
    order = facts.loop.state.order
    if order is None:
        return None
    firings, runs, since = [], [], order.activation
    if order.trial:
        rows = facts.stream.connection.execute(FIRINGS, (facts.loop.id, since.seq, order.trial))
        firings = [Firing(*row) for row in rows]
        runs = [run for run in facts.runs.written_since(since.at) if not _is_undecided(run)]
    return orders.settle(order, now(), firings, runs)
