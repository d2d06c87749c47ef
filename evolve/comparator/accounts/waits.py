"""When more waiting is tighter, and when it leaves an iteration half done."""

from evolve.comparator.accounts.rule import Reason, outlasts_budget, tighter, unproven
from evolve.comparator.diff.edits import Edit
from evolve.comparator.normal.operations import Operation
from evolve.comparator.normal.outline import Outline
from evolve.comparator.pair import Pair
from evolve.comparator.triggers import YEAR_MS, trigger_of


def other_pause(pair: Pair, edit: Edit, old: Operation, new: Operation) -> Reason | None:
    if old.subject and new.subject:
        is_later = pair.prover.gap((old.subject,), (new.subject,), wider=True) is None
        return (_never_resumed(pair, new) or tighter("it wakes no sooner")) if is_later else None
    if old.kind != new.kind:
        return unproven("a wait for a condition cannot be compared with a wait for a time")
    if new.pause <= old.pause:
        return None
    if old.parks:
        return _overrun(pair, old, new) or tighter("a longer wait")
    return more_waiting(pair, old, new, "a longer wait")


def more_waiting(pair: Pair, old: Operation | None, new: Operation, why: str) -> Reason:
    return _overrun(pair, old, new) or _never_resumed(pair, new) or tighter(why)


def _never_resumed(pair: Pair, wait: Operation) -> Reason | None:
    """Where nothing carries a parked run on, what follows its wait is never done."""
    if not (last := _left_undone(pair, wait)):
        return None
    if pair.deployment.scheduled_by_loopy:
        return unproven(
            f"Loopy's scheduler never resumes a run that waits here, so {last.name} would not run",
            "put the wait at the end of the body, or let cron start the loop",
        )
    return _woken_late(wait, last) if _fires_past_budget(pair.new) else None


def strands_a_run(pair: Pair) -> Reason | None:
    """For another schedule or wallclock budget, under which a wait that stays can no longer end in time."""
    if pair.deployment.scheduled_by_loopy or _fires_past_budget(pair.old) or not _fires_past_budget(pair.new):
        return None
    for each in pair.new.operations:
        if last := _left_undone(pair, each):
            return _woken_late(each, last)
    return None


def _left_undone(pair: Pair, wait: Operation) -> Operation | None:
    """The last effect that a run has still to do when it parks here."""
    if not (wait.parks and (last := pair.new_influence.last_at_work)):
        return None
    *_, outermost = wait.lineage()  # In a reduce, it also comes before every step of the next item.
    return last if last.position > outermost.position else None


def _fires_past_budget(outline: Outline) -> bool:
    """However short the wait, a parked run goes on only when the host's trigger next fires."""
    firings = trigger_of(outline.spec).host_firings(leap_year=False)
    return outline.target == "standalone" and 0 < firings * outline.wallclock <= YEAR_MS


def _woken_late(wait: Operation, last: Operation) -> Reason:
    return unproven(
        f"a run that waits at {wait.name} goes on at the next firing, which is past its wallclock budget, "
        f"so {last.name} would not run",
        "put the wait at the end of the body, or make the budget longer than the time between two firings",
    )


def _overrun(pair: Pair, old: Operation | None, new: Operation) -> Reason | None:
    """A wait that is longer than the whole wallclock budget is a halt, perhaps with work half done."""
    if pair.new.pause_with(new) <= pair.new.wallclock:
        return None
    # A loop that sleeps from one day's run to the next may have ended every run that way already.
    if old and pair.old.pause_with(old) > pair.new.wallclock and not pair.dependencies.next_effect(old):
        return None
    return outlasts_budget(pair)
