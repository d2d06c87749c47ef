"""The decisions that change what is installed. Each gathers facts, asks the rules, and reports."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from evolve.lifecycle import events as ev
from evolve.lifecycle.decide import approval, rollback
from evolve.lifecycle.decide.approval import Approve
from evolve.lifecycle.decide.plan import Plan, Surroundings
from evolve.lifecycle.decide.rollback import Restore, RollBack
from evolve.lifecycle.loop import Loop
from evolve.lifecycle.values import NO_REBUILD, Caller, encodable
from evolve.service.copies import recorded_bytes
from evolve.service.home import Home
from evolve.service.inspection import find_candidate, inspect
from evolve.service.output import can_rebuild, output_of, sibling_notice, stale_siblings
from evolve.service.protocol.changes import Change, Rules, change, rehearse
from evolve.service.protocol.facts import Facts
from evolve.service.protocol.session import Attempt
from evolve.service.queries.reviews import record_of
from evolve.service.records.loops import Decided, Order
from evolve.store.claims import Claims
from evolve.store.files import kept_file


class Manner(Struct, frozen=True, kw_only=True):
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
    manner: Manner = Manner(),
) -> Decided:
    distinct = dict.fromkeys(encodable("waiver", waiver) for waiver in command.waivers)
    command = replace(command, waivers=tuple(distinct))

    def rules(facts: Facts, around: Surroundings, reason: str) -> Plan:
        candidate = find_candidate(facts.stream, loop_id, name)
        review = facts.review(candidate)
        return approval.approve(facts.loop, around, candidate, review, command, caller.actor, reason)

    return _decide(home, caller, Attempt("approve", loop_id, reason, name), rules, manner)


def roll_back(
    home: Home,
    caller: Caller,
    loop_id: str,
    reason: str,
    command: RollBack = RollBack(),
    manner: Manner = Manner(),
) -> Decided:
    if manner.wait_ms and not (command.expected or command.to):
        # Someone else may roll back meanwhile, and this must not then undo one more.
        with home.database.reading() as stream:
            facts = Facts(home, stream, inspect(home, stream, loop_id))
            begun = facts.unreported()
        rolling_back = begun and isinstance(begun.fact, ev.RollingBack)
        command = replace(
            command, expected=begun.candidate if begun and rolling_back else facts.loop.revision.active
        )

    def rules(facts: Facts, around: Surroundings, reason: str) -> Plan:
        way = facts.way_back(command.to)
        expected = command.expected and facts.full_id(command.expected)
        return rollback.roll_back(facts.loop, around, way, replace(command, expected=expected), reason)

    return _decide(home, caller, Attempt("rollback", loop_id, reason), rules, manner)


def restore(
    home: Home,
    caller: Caller,
    loop_id: str,
    reason: str,
    command: Restore = Restore(),
    manner: Manner = Manner(),
) -> Decided:
    def rules(facts: Facts, around: Surroundings, reason: str) -> Plan:
        content = recorded_bytes(home, facts.stream, facts.loop)
        impact = facts.impact_of(content)
        return rollback.restore(facts.loop, around, content, impact, command, reason)

    return _decide(home, caller, Attempt("restore", loop_id, reason), rules, manner)


def _decide(home: Home, caller: Caller, attempt: Attempt, rules: Rules, manner: Manner) -> Decided:
    if manner.dry_run:
        done = rehearse(home, caller, attempt, rules, manner.wait_ms)
    else:
        done = change(home, caller, attempt, rules, manner.wait_ms)
    decided = _decided(home, caller, attempt, done)
    manner.report(decided)
    if done.seq and not (decided.out_of_date or caller.has_left()):
        with suppress(OSError):
            Claims(home.root, attempt.loop).mark_reported(done.seq)
    return decided


def _decided(home: Home, caller: Caller, attempt: Attempt, done: Change) -> Decided:
    plan, intent, command = done.plan, done.plan.intent, None
    with home.database.reading() as stream:
        loop = inspect(home, stream, attempt.loop)
        candidate = record_of(home, stream, loop, plan.candidate) if plan.candidate else None
    if done.rebuilds:
        from evolve.service.protocol.building import rebuild_command

        command = rebuild_command(loop, [])
    tracked = intent.compiled and loop.state.policy.rebuild != NO_REBUILD
    out_of_date = tracked and (output_of(loop).out_of_date if done.seq else not can_rebuild(loop))
    return Decided(
        action=attempt.action,
        loop_id=loop.id,
        candidate=candidate,
        spec_hash=intent.revision.spec_hash,
        active=intent.revision.active,
        also_rolled_back=intent.unwinds if isinstance(intent, ev.RollingBack) else (),
        waivers=intent.waivers if isinstance(intent, ev.Approved) else (),
        order=_order(plan, caller),
        retired_runs=intent.retires,
        rebuild=command,
        out_of_date=out_of_date,
        retried=plan.retried is not None,
        dry_run=not done.seq,
        notices=(*plan.notices, *_about_output(loop, done, out_of_date), *_about_the_rest(home, loop, done)),
    )


def _order(plan: Plan, caller: Caller) -> Order | None:
    intent = plan.intent
    if isinstance(intent, ev.Approved) and (intent.trial or intent.expires_at):
        return Order(plan.candidate, caller.actor, intent.trial, intent.expires_at)
    return None


def _about_output(loop: Loop, done: Change, out_of_date: bool) -> Iterator[str]:
    if out_of_date:
        failure = done.failed_rebuild
        cause = failure.message if failure else "`loopc` is not on PATH, and no policy names another command"
        way_on = f"mend that, then run `loopyd rebuild {loop.id}`"
        yield f"the compiled output of `{loop.id}` is out of date: {cause}; {way_on}"
        yield from failure.details if failure else ()
    elif done.plan.intent.compiled and loop.state.policy.rebuild == NO_REBUILD:
        yield "the rebuild policy is `none`: compiled output stays on the old spec until you rebuild it"
    for path in stale_siblings(loop, loop.source) if done.seq else ():
        yield sibling_notice(loop.id, path)


def _about_the_rest(home: Home, loop: Loop, done: Change) -> Iterator[str]:
    intent = done.plan.intent
    for run in intent.retires:
        yield f"run `{run}` {'is' if done.seq else 'would be'} retired, so the next firing starts afresh"
    if intent.new_trigger:
        from evolve.service.queries.triggers import trigger_notices

        yield from trigger_notices(home, loop, done.plan.content or loop.source or b"")
    if isinstance(intent, ev.Approved) and (intent.trial or intent.expires_at) and loop.scheduled_by_loopy:
        yield "its runs do not go through `exec`, so it is rolled back only while `loopyd up` is running"
    if intent.kept:
        yield f"the replaced source is kept in `{home.root / kept_file(loop.id, intent.kept)}`"
