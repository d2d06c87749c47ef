"""The decisions that change what is installed. Each gathers facts, asks the rules, and reports.

A rollback that is tried again must not undo a second revision. So a change is marked as *unreported* when it
takes effect, and stays so until its rebuild is over and its caller has been told. While the mark stands, the
rules take the same request for a retry, which only finishes the first.
"""

from collections.abc import Callable
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from evolve.lifecycle import events as ev
from evolve.lifecycle.decide import approval, rollback
from evolve.lifecycle.decide.approval import Approve
from evolve.lifecycle.decide.plan import Plan, Situation
from evolve.lifecycle.decide.rollback import Restore, RollBack
from evolve.lifecycle.values import Caller, encodable
from evolve.service.copies import recorded_bytes
from evolve.service.home import Home
from evolve.service.inspection import find_candidate, inspect
from evolve.service.protocol.changes import Rules, change, rehearse
from evolve.service.protocol.facts import LoopFacts
from evolve.service.protocol.impact import Replacement
from evolve.service.protocol.session import Attempt
from evolve.service.records.loops import Decided
from evolve.service.reports import report_of
from evolve.store.claims import Claims


class Options(Struct, frozen=True, kw_only=True):
    """How a decision is to be made, whatever it is."""

    dry_run: bool = False
    wait_ms: int = 0
    report: Callable[[Decided], None] = lambda _decided: None
    """Tells the caller. Until it has returned, asking again counts as a retry and not as a new decision."""


def approve(
    home: Home,
    caller: Caller,
    loop_id: str,
    name: str,
    reason: str,
    command: Approve = Approve(),
    options: Options = Options(),
) -> Decided:
    distinct = dict.fromkeys(encodable("waiver", waiver) for waiver in command.waivers)
    command = replace(command, waivers=tuple(distinct))

    def rules(facts: LoopFacts, situation: Situation, reason: str) -> Plan:
        candidate = find_candidate(facts.stream, loop_id, name)
        review = facts.review(candidate)
        return approval.approve(facts.loop, situation, candidate, review, command, caller.actor, reason)

    return _decide(home, caller, Attempt("approve", loop_id, reason, name), rules, options)


def roll_back(
    home: Home,
    caller: Caller,
    loop_id: str,
    reason: str,
    command: RollBack = RollBack(),
    options: Options = Options(),
) -> Decided:
    if options.wait_ms and command.expected is None and command.to is None:
        command = replace(command, expected=_meant_now(home, loop_id))

    def rules(facts: LoopFacts, situation: Situation, reason: str) -> Plan:
        way = facts.way_back(command.to)
        expected = facts.full_id(command.expected)
        return rollback.roll_back(facts.loop, situation, way, replace(command, expected=expected), reason)

    return _decide(home, caller, Attempt("rollback", loop_id, reason), rules, options)


def restore(
    home: Home,
    caller: Caller,
    loop_id: str,
    reason: str,
    command: Restore = Restore(),
    options: Options = Options(),
) -> Decided:
    def rules(facts: LoopFacts, situation: Situation, reason: str) -> Plan:
        content = recorded_bytes(home, facts.stream, facts.loop)
        impact = Replacement(facts.loop, facts.runs, content).impact()
        return rollback.restore(facts.loop, situation, content, impact, command, reason)

    return _decide(home, caller, Attempt("restore", loop_id, reason), rules, options)


def _meant_now(home: Home, loop_id: str) -> str | None:
    """What a rollback means at this moment. Others may decide while it waits, and it must undo no more."""
    with home.database.reading() as stream:
        facts = LoopFacts(home, stream, inspect(home, stream, loop_id))
        begun = facts.unreported()
    if begun and isinstance(begun.fact, ev.RollingBack):
        return begun.candidate
    return facts.loop.revision.active


def _decide(home: Home, caller: Caller, attempt: Attempt, rules: Rules, options: Options) -> Decided:
    if options.dry_run:
        done = rehearse(home, caller, attempt, rules, options.wait_ms)
    else:
        done = change(home, caller, attempt, rules, options.wait_ms)
    decided = report_of(home, caller, attempt, done)
    options.report(decided)
    if done.seq and not (decided.out_of_date or caller.has_left()):
        with suppress(OSError):
            Claims(home.root, attempt.loop).mark_reported(done.seq)
    return decided
