"""What a decision tells its caller: what was done, and what is left to know or to do."""

from collections.abc import Iterator

from evolve.lifecycle import events as ev
from evolve.lifecycle.decide.plan import Plan
from evolve.lifecycle.loop import Loop
from evolve.lifecycle.values import NO_REBUILD, Caller
from evolve.service.home import Home
from evolve.service.inspection import inspect
from evolve.service.output import can_rebuild, output_of, sibling_notice, stale_siblings
from evolve.service.protocol.changes import PlannedChange
from evolve.service.protocol.session import Attempt
from evolve.service.queries.reviews import record_of
from evolve.service.records.loops import Decided, Order
from evolve.store.files import kept_file
from evolve.wording import listed


def report_of(home: Home, caller: Caller, attempt: Attempt, done: PlannedChange) -> Decided:
    plan, intent, command = done.plan, done.plan.intent, None
    with home.database.reading() as stream:
        loop = inspect(home, stream, attempt.loop)
        candidate = record_of(home, stream, loop, plan.candidate) if plan.candidate else None
    if done.rebuilds:
        from evolve.service.protocol.compiling import followers, rebuild_command

        command = rebuild_command(loop, followers(home, loop))
    order = _order(plan, caller)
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
        order=order,
        retired_runs=intent.retires,
        rebuild=command,
        out_of_date=out_of_date,
        retried=plan.retried is not None,
        dry_run=not done.seq,
        notices=(
            *plan.notices,
            *_about_output(loop, done, out_of_date),
            *_about_the_rest(home, loop, done, order),
        ),
    )


def _order(plan: Plan, caller: Caller) -> Order | None:
    intent = plan.intent
    if isinstance(intent, ev.Approved) and (intent.trial or intent.expires_at):
        return Order(plan.candidate, caller.actor, intent.trial, intent.expires_at)
    return None


def _about_output(loop: Loop, done: PlannedChange, out_of_date: bool) -> Iterator[str]:
    if edited := done.plan.intent.changed_output:
        yield f"a rebuild replaces compiled output that was changed outside loopyd: {listed(edited)}"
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


def _about_the_rest(home: Home, loop: Loop, done: PlannedChange, order: Order | None) -> Iterator[str]:
    intent = done.plan.intent
    for run in intent.retires:
        yield f"run `{run}` {'is' if done.seq else 'would be'} retired, so the next firing starts afresh"
    if intent.new_trigger:
        from evolve.service.queries.triggers import trigger_notices

        yield from trigger_notices(home, loop, done.plan.content or loop.source or b"")
    if order and loop.scheduled_by_loopy:
        yield "its runs do not go through `exec`, so it is rolled back only while `loopyd up` is running"
    if intent.kept:
        yield f"the replaced source is kept in `{home.root / kept_file(loop.id, intent.kept)}`"
