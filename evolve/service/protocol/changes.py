"""Carries a planned decision through: the switch, then the rebuild of compiled output."""

from contextlib import ExitStack

from msgspec import Struct
from msgspec.structs import replace

from evolve.hashing import digest
from evolve.lifecycle import events as ev
from evolve.lifecycle.values import NO_REBUILD, Caller
from evolve.service.home import Home
from evolve.service.protocol.building import Builder, left_unbuilt, no_way_to_rebuild, rebuild_command
from evolve.service.protocol.claims import claimed, require_idle
from evolve.service.protocol.plans import Planner
from evolve.service.protocol.switch import Plan, switch
from evolve.service.queries.reviews import record_of
from evolve.service.records import Decided
from evolve.service.session import Attempt, Session, deciding
from evolve.service.site import Site, find_candidate, inspect, require_changeable
from evolve.store.files import kept_file
from evolve.store.stream import Stream


class Prepared(Struct, frozen=True):
    site: Site
    plan: Plan
    rebuild: str | None
    """The command to run afterwards, if one is needed and there is one."""


def change(home: Home, caller: Caller, attempt: Attempt, planner: Planner, *, dry_run: bool) -> Decided:
    if dry_run:
        reason = attempt.authorize(caller)
        with home.database.reading() as stream:
            site = inspect(home, stream, attempt.loop)
            require_changeable(home, site)
            prepared = _prepare(home, site, planner(home, stream, site, reason))
            return replace(_report(home, stream, attempt, prepared), dry_run=True)

    with ExitStack() as claim:
        with deciding(home, caller, attempt) as (session, reason), home.registry.locked():
            site = session.open(attempt.loop)
            retried = _retried(session, attempt)
            prepared = _prepare(home, site, retried or planner(home, session.stream, site, reason))
            if prepared.rebuild:
                started = claim.enter_context(claimed(home, site.id, "rebuild", "rebuild"))
            if not retried:
                switch(session, site, prepared.plan)
            decided = _report(home, session.stream, attempt, prepared)
        if prepared.rebuild:
            return _rebuild(
                Builder(home, caller, site, prepared.rebuild, started), prepared.plan.intent, decided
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


def _prepare(home: Home, site: Site, plan: Plan) -> Prepared:
    require_idle(home, site)
    if isinstance(plan.intent, ev.Approved):
        site.artifact.manifest()  # One that cannot be read stops a step forward, but never the way back.
    if not site.compiled:
        return Prepared(site, plan, None)
    plan = replace(plan, intent=replace(plan.intent, compiled=True))
    if site.loop.policy.rebuild == NO_REBUILD:
        return Prepared(site, plan, None)
    command = rebuild_command(site)
    host_scheduled = site.entry is None or site.entry.scheduler_authority != "operator"
    if command is None and host_scheduled and isinstance(plan.intent, ev.Approved):
        raise no_way_to_rebuild(site.id)
    return Prepared(site, plan, command)


def _rebuild(builder: Builder, intent: ev.Intent, decided: Decided) -> Decided:
    if isinstance(intent, ev.Approved):
        builder.build_or_undo(intent.revision)
    elif failure := builder.build(intent.revision):
        notices = (*decided.notices, left_unbuilt(decided.loop_id, failure.message), *failure.details)
        return replace(decided, out_of_date=True, notices=notices)
    return decided


def _report(home: Home, stream: Stream, attempt: Attempt, prepared: Prepared) -> Decided:
    site, plan = prepared.site, prepared.plan
    intent, notices = plan.intent, []
    opted_out = site.loop.policy.rebuild == NO_REBUILD
    out_of_date = intent.compiled and not opted_out and not prepared.rebuild
    if out_of_date:
        notices.append(left_unbuilt(site.id, "`loopc` is not on PATH, and no policy names another command"))
    elif intent.compiled and opted_out:
        notices.append(
            "the rebuild policy is `none`: compiled output stays on the old spec until you rebuild it"
        )
    if plan.new_trigger:
        notices.append("the schedule changed: install the loop's host trigger (cron, systemd) again")
    if plan.keep is not None:
        notices.append(
            f"the replaced source is kept in `{home.root / kept_file(site.id, digest(plan.keep))}`"
        )
    unwinds = intent.unwinds if isinstance(intent, ev.RollingBack) else ()
    return Decided(
        action=attempt.action,
        loop_id=site.id,
        candidate=record_of(home, stream, site, plan.candidate) if plan.candidate else None,
        spec_hash=intent.revision.spec_hash,
        active=intent.revision.active,
        also_rolled_back=unwinds,
        rebuild=prepared.rebuild,
        out_of_date=out_of_date,
        notices=tuple(notices),
    )
