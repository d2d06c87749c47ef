"""The rules of an approval."""

from collections.abc import Iterator, Sequence
from typing import TypeGuard

from msgspec import Struct
from msgspec.structs import replace

from evolve.comparator.evidence import Evidence
from evolve.errors import Refused
from evolve.lifecycle import events as ev
from evolve.lifecycle.candidate import Candidate
from evolve.lifecycle.decide.building import cannot_order, is_built_by_hand, require_buildable
from evolve.lifecycle.decide.candidates import afresh_command, require_approvable
from evolve.lifecycle.decide.plan import (
    MOST_NAMED,
    Impact,
    Plan,
    Situation,
    as_found,
    left_dead,
    require_idle,
    require_readable_claims,
    retry,
    runs_to_retire,
)
from evolve.lifecycle.loop import Loop
from evolve.lifecycle.values import Revision, Waived
from evolve.wording import listed

UNFINISHED_RUNS, SCHEDULE_EXPANSION = "unfinished-runs", "schedule-expansion"
REPEATED_WARNINGS = ("target-not-followed",)


class Approve(Struct, frozen=True, kw_only=True):
    waivers: tuple[str, ...] = ()
    retire_runs: bool = False
    trial: int | None = None
    lasts_ms: int | None = None


class Review(Struct, frozen=True, kw_only=True):
    """A candidate's stored files, read afresh, and what has happened since they were written."""

    content: bytes
    evidence: Evidence
    failed_fixtures: tuple[str, ...] = ()
    """Of those that were added since."""
    impact: Impact = Impact()


def approve(
    loop: Loop,
    situation: Situation,
    candidate: Candidate,
    review: Review | Refused,
    command: Approve,
    actor: str,
    reason: str,
) -> Plan:
    """`review` is a refusal where the files are lost or damaged. Plainer causes are named before that."""
    first_try = situation.unreported
    if first_try and first_try.candidate == candidate.id and _asks_again(first_try.fact, command):
        require_idle(loop, situation.running)
        return retry(first_try, first_try.fact)

    require_approvable(loop, candidate)
    if isinstance(review, Refused):
        raise review
    if review.failed_fixtures:
        raise Refused(
            "fixtures",
            f"it fails {listed(review.failed_fixtures)}, added to the fixtures since the review",
            hint=f"see it in a fresh proposal: `{afresh_command(loop.id, candidate.id)}`",
        )
    _require_waivers(candidate, command.waivers, retiring=command.retire_runs)
    require_second_person(loop, candidate, actor)
    _require_permanent_base(loop)
    require_buildable(loop, situation)
    require_readable_claims(situation)
    require_idle(loop, situation.running)
    _require_runnable(loop, situation, review.impact, command)

    # A run that the change breaks would fail at every firing, so to waive that is to retire the run.
    waivers = tuple(gate for gate in candidate.proposal.required if gate in command.waivers)
    retires = runs_to_retire(loop, review.impact, retire=command.retire_runs or UNFINISHED_RUNS in waivers)
    intent = ev.Approved(
        **as_found(loop, situation),
        reason=reason,
        revision=revision_after(loop.revision, candidate),
        base_score=candidate.proposal.base_score,
        score=candidate.proposal.score,
        waivers=waivers,
        waived=waived_by(review.evidence, waivers),
        retires=retires,
        new_trigger=review.impact.new_trigger,
        trial=command.trial,
        expires_at=command.lasts_ms and situation.now + command.lasts_ms,
        ends_trial=loop.state.order.trial if loop.state.order else None,
    )
    return Plan(intent, candidate.id, review.content, notices=tuple(_notices(loop, review, intent)))


def _notices(loop: Loop, review: Review, intent: ev.Approved) -> Iterator[str]:
    yield from (each.message for each in review.evidence.warnings if each.code in REPEATED_WARNINGS)
    yield from left_dead(loop, review.impact, intent.retires)
    for run in () if loop.scheduled_by_loopy else review.impact.completed_runs:
        yield (
            f"run `{run}` has completed, and every firing returns to it, so this revision will not run"
            f" until `loopyd retire {loop.id} {run}`"
        )
    if (intent.trial or intent.expires_at) and _moves_host_trigger(loop, review.impact):
        yield "if the order rolls it back, the old schedule's trigger is yours to put back"
    if intent.ends_trial:
        yield f"this ends the trial of `{loop.revision.active}`"


def _asks_again(first: ev.Fact, command: Approve) -> TypeGuard[ev.Approved]:
    """With another standing order it is no retry, and must not seem to have been granted."""
    order = (command.trial, bool(command.lasts_ms))
    return isinstance(first, ev.Approved) and (first.trial, bool(first.expires_at)) == order


def _require_runnable(loop: Loop, situation: Situation, impact: Impact, command: Approve) -> None:
    if impact.stops_scheduler:
        message = "its cron can go 400 days without a date, which stops Loopy's scheduler and all its loops"
        raise Refused(
            "no-date", message, hint=f"to stop this one, use `loopyd hold {loop.id}` or `mode: manual`"
        )
    if (command.trial or command.lasts_ms) and is_built_by_hand(loop, situation.output):
        raise cannot_order(loop)
    if command.lasts_ms and _moves_host_trigger(loop, impact) and SCHEDULE_EXPANSION in command.waivers:
        raise Refused(
            "host-trigger",
            "the faster schedule would outlive its time, since a rollback cannot change the host's trigger",
            hint="approve the schedule apart, with no --for; or hand the loop to Loopy's scheduler,"
            " and propose it afresh",
        )
    if command.trial and impact.dead_runs and not command.retire_runs:
        message = f"run {listed(impact.dead_runs)} cannot go on, and would fail the trial at once"
        raise Refused("unfinished-runs", message, hint="add --retire-runs, so that the trial starts afresh")


def _moves_host_trigger(loop: Loop, impact: Impact) -> bool:
    return impact.new_trigger and not loop.scheduled_by_loopy


def _require_waivers(candidate: Candidate, waivers: Sequence[str], *, retiring: bool) -> None:
    required = candidate.proposal.required
    if unknown := [gate[:64] for gate in waivers if gate not in required]:
        raise Refused(
            "unknown-waiver",
            f"unknown waiver: this candidate has nothing to waive for {listed(unknown[:MOST_NAMED])}",
            hint=f"it needs exactly {listed(required)}" if required else "it needs no waiver",
        )
    # Runs come and go, so whether that gate still holds is decided from the runs as they are now.
    if missing := [gate for gate in required if gate not in (*waivers, UNFINISHED_RUNS)]:
        wanted = [gate for gate in required if not (retiring and gate == UNFINISHED_RUNS)]
        raise Refused(
            "waiver-required",
            f"needs a waiver for {listed(missing)}",
            hint=f"to accept that, approve with --waive {','.join(wanted)}",
        )


def require_second_person(loop: Loop, candidate: Candidate, actor: str) -> None:
    if loop.state.policy.second_person and candidate.written_by(actor):
        message = f"`{actor}` is an author of this change, and the loop's second-person policy is on"
        raise Refused("second-person", message, hint="someone else must approve it")


def _require_permanent_base(loop: Loop) -> None:
    """A candidate holds all of its base, so activating it would make a temporary waiver permanent."""
    if loop.state.order and loop.state.order.expires_at:
        active = loop.revision.active
        raise Refused(
            "temporary",
            f"`{active}` is approved only for a time, and this change would make it permanent",
            hint=f"first `loopyd evolve keep {loop.id} --reason …`,"
            f" or `loopyd evolve rollback {loop.id} --expect {active} --reason …`",
        )


def waived_by(evidence: Evidence, waivers: Sequence[str]) -> tuple[Waived, ...]:
    """One row for each ceiling or rank that the waivers let move, or one for a gate that has none."""
    rows: list[Waived] = []
    for code in waivers:
        findings = [finding for gate in evidence.gates if gate.code == code for finding in gate.findings]
        moved = [finding.movement for finding in findings if finding.movement]
        rows += [Waived(code, move.setting, move.before, move.after) for move in moved] or [Waived(code)]
    return tuple(rows)


def revision_after(current: Revision, activated: Candidate) -> Revision:
    return replace(
        current, spec_hash=activated.proposal.spec_hash, active=activated.id, previous=current.active
    )
