"""The rules of a standing order: a trial, or an approval for a time."""

from collections.abc import Sequence

from msgspec import Struct

from evolve.comparator.runs import RunSummary
from evolve.errors import Refused
from evolve.lifecycle import events as ev
from evolve.lifecycle.candidate import Candidate
from evolve.lifecycle.decide.approval import require_second_person
from evolve.lifecycle.decide.plan import require_active
from evolve.lifecycle.decide.rollback import RollBack
from evolve.lifecycle.loop import Loop
from evolve.lifecycle.state import StandingOrder


class Firing(Struct, frozen=True):
    """One command that `exec` ran to its end."""

    started_at: int
    ended_at: int
    exit_status: int


class Due(Struct, frozen=True):
    """The rollback that an order calls for."""

    command: RollBack
    reason: str


class _Try(Struct):
    """A firing, or a run that no firing accounts for."""

    at: int
    failure: str | None
    broken_runs: list[str] = []


def settle(
    order: StandingOrder, now: int, firings: Sequence[Firing], runs: Sequence[RunSummary]
) -> Due | ev.TrialPassed | None:
    """`firings` and `runs` are those since the activation, but for any that is still going."""
    active, tries = order.activation.candidate, _tries(firings, runs)[: order.trial or 0]
    for number, each in enumerate(tries, 1):
        if each.failure:
            broken = tuple(each.broken_runs)
            command = RollBack(expected=active, retire_runs=True, also_retire=broken, cause="trial-failed")
            return Due(command, f"its trial failed at {number} of {order.trial}: {each.failure}")
    if order.expires_at and now >= order.expires_at:
        return Due(RollBack(expected=active, retire_runs=True, cause="expired"), "its time is up")
    return ev.TrialPassed(order.trial) if len(tries) == order.trial else None


def keep(loop: Loop, expected: str | None, active: Candidate | None, actor: str, reason: str) -> ev.Kept:
    require_active(loop, expected)
    if not (loop.state.order and active):
        raise Refused("nothing-to-keep", f"the active revision of `{loop.id}` is not temporary or on trial")
    require_second_person(loop, active, actor)  # To keep it is to approve it for good.
    return ev.Kept(reason)


def _tries(firings: Sequence[Firing], runs: Sequence[RunSummary]) -> list[_Try]:
    fired = {
        firing: _Try(firing.ended_at, f"exit status {firing.exit_status}" if firing.exit_status else None)
        for firing in firings
    }
    others = []
    for run in runs:
        at = run.last_event_at or 0
        attempt = next((fired[each] for each in firings if each.started_at <= at <= each.ended_at), None)
        if attempt is None:
            others.append(attempt := _Try(at, None))
        if run.capped or run.status in ("failed", "uncertain"):
            attempt.failure = f"run `{run.run_id}` {'ended at a cap' if run.capped else 'failed'}"
            attempt.broken_runs.append(run.run_id)
    return sorted((*fired.values(), *others), key=lambda each: each.at)
