"""Carries a planned decision through: the switch, then the rebuild of compiled output."""

from contextlib import ExitStack

from msgspec import Struct
from msgspec.structs import replace

from evolve.hashing import digest
from evolve.host.artifact import Artifact
from evolve.lifecycle import events as ev
from evolve.lifecycle.loop import Loop
from evolve.lifecycle.values import NO_REBUILD, Caller
from evolve.service.claims import claimed, require_idle
from evolve.service.home import Home
from evolve.service.inspection import find_candidate, inspect, is_compiled, require_changeable
from evolve.service.protocol.building import Builder, left_unbuilt, no_way_to_rebuild, rebuild_command
from evolve.service.protocol.plans import Planner
from evolve.service.protocol.session import Attempt, Session, deciding
from evolve.service.protocol.switch import Plan, switch
from evolve.service.queries.reviews import record_of
from evolve.service.records.loops import Decided
from evolve.store.files import kept_file
from evolve.store.stream import Stream


class Prepared(Struct, frozen=True):
    loop: Loop
    plan: Plan
    rebuild: str | None
    """The command to run afterwards, if one is needed and there is one."""


def change(home: Home, caller: Caller, attempt: Attempt, planner: Planner, *, dry_run: bool) -> Decided:
    if dry_run:
        reason = attempt.authorize(caller)
        with home.database.reading() as stream:
            loop = inspect(home, stream, attempt.loop)
            require_changeable(home, loop)
            prepared = _prepare(home, loop, planner(home, stream, loop, reason))
            return replace(_report(home, stream, attempt, prepared), dry_run=True)

    with ExitStack() as claim:
        with deciding(home, caller, attempt) as (session, reason), home.registry.locked():
            loop = session.open(attempt.loop)
            retried = _retried(session, attempt)
            prepared = _prepare(home, loop, retried or planner(home, session.stream, loop, reason))
            if prepared.rebuild:
                started = claim.enter_context(claimed(home, loop.id, "rebuild", "rebuild"))
            if not retried:
                switch(session, loop, prepared.plan)
            decided = _report(home, session.stream, attempt, prepared)
        if prepared.rebuild:
            return _rebuild(
                Builder(home, caller, loop, prepared.rebuild, started), prepared.plan.intent, decided
            )
    return decided


def _retried(session: Session, attempt: Attempt) -> Plan | None:
    """The same decision, if recovery has just finished it. A second rollback would undo one more."""
    event = session.recovery.finished.get(attempt.loop)
    if not (event and attempt.retries and isinstance(event.fact, attempt.retries)):
        return None
    if (
        attempt.candidate
        and find_candidate(session.stream, attempt.loop, attempt.candidate).id != event.candidate
    ):
        return None
    return Plan(event.fact, event.candidate)


def _prepare(home: Home, loop: Loop, plan: Plan) -> Prepared:
    require_idle(home, loop)
    if isinstance(plan.intent, ev.Approved):
        Artifact(
            loop.revision.path
        ).manifest()  # One that cannot be read stops a step forward, but never the way back.
    if not is_compiled(loop):
        return Prepared(loop, plan, None)
    plan = replace(plan, intent=replace(plan.intent, compiled=True))
    if loop.state.policy.rebuild == NO_REBUILD:
        return Prepared(loop, plan, None)
    command = rebuild_command(loop)
    host_scheduled = not loop.scheduled_by_loopy
    if command is None and host_scheduled and isinstance(plan.intent, ev.Approved):
        raise no_way_to_rebuild(loop.id)
    return Prepared(loop, plan, command)


def _rebuild(builder: Builder, intent: ev.Intent, decided: Decided) -> Decided:
    if isinstance(intent, ev.Approved):
        builder.build_or_undo(intent.revision)
    elif failure := builder.build(intent.revision):
        notices = (*decided.notices, left_unbuilt(decided.loop_id, failure.message), *failure.details)
        return replace(decided, out_of_date=True, notices=notices)
    return decided


def _report(home: Home, stream: Stream, attempt: Attempt, prepared: Prepared) -> Decided:
    loop, plan = prepared.loop, prepared.plan
    intent, notices = plan.intent, []
    opted_out = loop.state.policy.rebuild == NO_REBUILD
    out_of_date = intent.compiled and not opted_out and not prepared.rebuild
    if out_of_date:
        notices.append(left_unbuilt(loop.id, "`loopc` is not on PATH, and no policy names another command"))
    elif intent.compiled and opted_out:
        notices.append(
            "the rebuild policy is `none`: compiled output stays on the old spec until you rebuild it"
        )
    if plan.new_trigger:
        notices.append("the schedule changed: install the loop's host trigger (cron, systemd) again")
    if plan.keep is not None:
        notices.append(
            f"the replaced source is kept in `{home.root / kept_file(loop.id, digest(plan.keep))}`"
        )
    unwinds = intent.unwinds if isinstance(intent, ev.RollingBack) else ()
    return Decided(
        action=attempt.action,
        loop_id=loop.id,
        candidate=record_of(home, stream, loop, plan.candidate) if plan.candidate else None,
        spec_hash=intent.revision.spec_hash,
        active=intent.revision.active,
        also_rolled_back=unwinds,
        rebuild=prepared.rebuild,
        out_of_date=out_of_date,
        notices=tuple(notices),
    )
