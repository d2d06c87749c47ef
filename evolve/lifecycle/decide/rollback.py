"""The rules of the ways back: a rollback, and a restore over a hand edit."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from evolve.errors import Refused
from evolve.lifecycle import events as ev
from evolve.lifecycle.candidate import Candidate
from evolve.lifecycle.decide.candidates import described, no_copy
from evolve.lifecycle.decide.drift import require_as_seen, require_no_drift, require_readable_source
from evolve.lifecycle.decide.plan import (
    Impact,
    Plan,
    Situation,
    as_found,
    left_dead,
    require_active,
    require_idle,
    retry,
    runs_to_retire,
)
from evolve.lifecycle.loop import Loop
from evolve.lifecycle.values import ORIGINAL, Cause, Revision


class RollBack(Struct, frozen=True, kw_only=True):
    to: str | None = None
    expected: str | None = None
    """The candidate that the caller saw as active, so that two people never undo one each."""
    retire_runs: bool = False
    also_retire: tuple[str, ...] = ()
    cause: Cause | None = None


class Restore(Struct, frozen=True, kw_only=True):
    expected: str | None = None
    """The hash of the edit that the caller saw, or a prefix of it."""
    retire_runs: bool = False
    cause: Cause | None = None


class RollbackPath(Struct, frozen=True, kw_only=True):
    undone: tuple[Candidate, ...] = ()
    """From the active candidate back to the oldest that goes."""
    restored: Candidate | None = None
    """The one before those. None is the original."""
    goal: Candidate | None = None
    """What `to` names."""
    content: bytes | None = None
    """The source to put back, if the store has an intact copy."""
    source_is_stored: bool = True
    impact: Impact = Impact()


def way_back(lineage: Iterable[Candidate], to: str | None, goal: Candidate | None) -> RollbackPath:
    """`lineage` is the active candidate, then each that a rollback would make active again."""
    undone: list[Candidate] = []
    for candidate in lineage:
        if undone and (to is None or (goal and goal.id == candidate.id)):
            return RollbackPath(undone=tuple(undone), restored=candidate, goal=goal)
        undone.append(candidate)
    return RollbackPath(undone=tuple(undone), goal=goal)


def roll_back(loop: Loop, situation: Situation, way: RollbackPath, command: RollBack, reason: str) -> Plan:
    active, first_try = loop.revision.active, situation.unreported
    if (
        first_try
        and isinstance(first_try.fact, ev.RollingBack)
        and _asks_again(command, way, first_try, active)
    ):
        require_no_drift(loop)
        require_idle(loop, situation.running)
        further = [f"to go back one more, add --expect {active}"] if active else []
        return retry(first_try, first_try.fact, *further)

    require_active(loop, command.expected)
    if not way.undone:
        message = f"`{loop.id}` is on its original spec, so there is no active revision to roll back"
        raise Refused("nothing-to-roll-back", message)
    if way.goal and not way.restored:
        raise Refused(
            "not-an-earlier-revision",
            f"`{way.goal.id}` is {described(way.goal)}, not a revision that the active one replaced",
            hint=f"see `loopyd evolve list {loop.id} --status superseded`, or name `{ORIGINAL}`",
        )
    require_no_drift(loop)
    if way.content is None:
        raise no_copy(way.undone[-1].proposal.base_hash)
    require_idle(loop, situation.running)

    retires = (*runs_to_retire(loop, way.impact, retire=command.retire_runs), *command.also_retire)
    keep = None if way.source_is_stored else loop.source
    intent = ev.RollingBack(
        **as_found(loop, situation, keep),
        reason=reason,
        revision=revision_before(loop.revision, way.undone[-1], way.restored),
        unwinds=tuple(candidate.id for candidate in way.undone[1:]),
        retires=tuple(dict.fromkeys(retires)),
        new_trigger=way.impact.new_trigger,
        cause=command.cause,
        # Nobody has chosen the revision that an unattended rollback leads to, so it must still prove itself.
        resumes_trial=way.undone[-1].ended_trial if command.cause else None,
    )
    notices = left_dead(loop, way.impact, retires)
    if intent.resumes_trial:
        notices.append(f"`{intent.revision.active}` had not passed its trial, which starts again")
    return Plan(intent, active, way.content, keep, notices=tuple(notices))


def _asks_again(command: RollBack, way: RollbackPath, first_try: ev.Event, active: str | None) -> bool:
    leads_here = command.to is None or (way.goal.id if way.goal else None) == active
    return leads_here and command.expected in (None, first_try.candidate) and not command.cause


def restore(
    loop: Loop, situation: Situation, content: bytes | None, impact: Impact, command: Restore, reason: str
) -> Plan:
    """`content` is the recorded revision, if the store has an intact copy."""
    require_readable_source(loop)
    if not loop.drift:
        if (first_try := situation.unreported) and isinstance(first_try.fact, ev.Restoring):
            require_idle(loop, situation.running)
            return retry(first_try, first_try.fact)
        hint = (
            f"to mend its compiled output, run `loopyd rebuild {loop.id}`" if situation.output.changed else ""
        )
        message = f"the source of `{loop.id}` is as recorded, so there is nothing to restore"
        raise Refused("no-drift", message, hint=hint)
    require_as_seen(loop, command.expected)
    if content is None:
        raise no_copy(loop.revision.spec_hash)
    require_idle(loop, situation.running)

    keep = None if loop.source == content else loop.source
    intent = ev.Restoring(
        **as_found(loop, situation, keep),
        reason=reason,
        revision=loop.revision,
        retires=runs_to_retire(loop, impact, retire=command.retire_runs),
        new_trigger=impact.new_trigger,
        cause=command.cause,
    )
    return Plan(intent, content=content, keep=keep, notices=tuple(left_dead(loop, impact, intent.retires)))


def revision_before(current: Revision, undone: Candidate, previous: Candidate | None) -> Revision:
    base_hash = undone.proposal.base_hash
    if previous and previous.proposal.spec_hash == base_hash:
        return replace(current, spec_hash=base_hash, active=previous.id, previous=previous.previous)
    return replace(current, spec_hash=base_hash, active=None, previous=None)
