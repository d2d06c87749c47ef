"""Why an edit outside the steps and the variables is safe."""

from typing import get_args

from msgspec.structs import replace

from evolve.comparator.accounts.rule import (
    Reason,
    Rule,
    always,
    harmless,
    has_only,
    outlasts_budget,
    same,
    tighter,
    unproven,
)
from evolve.comparator.accounts.waits import strands_a_run
from evolve.comparator.diff.edits import Edit
from evolve.comparator.gates.caps import STRICTEST_FIRST, last_backoff
from evolve.comparator.gates.oversight import hears_no_less
from evolve.comparator.gates.pace import MODE_RANKS, more_firings
from evolve.comparator.normal.spelling import milliseconds
from evolve.comparator.pair import Pair
from evolve.comparator.proofs.artifacts import widenings
from evolve.comparator.proofs.fingerprints import finer_fingerprint
from evolve.comparator.triggers import trigger_of
from evolve.comparator.warnings import unfollowed
from evolve.spec.model import Signal
from evolve.spec.values import UNDEFINED

_LABEL = always(harmless("a label that no run reads"))
_META = always(harmless("a label, which changes nothing that the loop does"))
"""Expressions are compared with `meta` filled in, so a gate has objected wherever it matters."""


def _lower_limit(pair: Pair, edit: Edit) -> Reason | None:
    if edit.before is UNDEFINED or edit.after is UNDEFINED:
        return tighter("a limit where there was none") if edit.kind == "added" else None
    before, after = (
        milliseconds(each) if isinstance(each, str) else each for each in (edit.before, edit.after)
    )
    return tighter("a lower limit") if after < before else None


def _earlier_in(order: tuple[str, ...], why: str) -> Rule:
    return lambda pair, edit: tighter(why) if order.index(edit.after) < order.index(edit.before) else None


def _exit(pair: Pair, edit: Edit) -> Reason | None:
    old, new = (pair.old.until,), (pair.new.until,)
    if pair.prover.gap(old, new, wider=True):
        return None
    is_stricter = pair.prover.gap(old, new, wider=False)
    return (
        tighter("it holds only where the old exit did") if is_stricter else same("it holds in the same cases")
    )


def _fingerprint(pair: Pair, edit: Edit) -> Reason | None:
    old, new = pair.old.fingerprint, pair.new.fingerprint
    is_coarser = old and new and finer_fingerprint(old, new, pair.prover) is None
    return tighter("it stands still whenever the old one does") if is_coarser else None


def _schedule(pair: Pair, edit: Edit) -> Reason | None:
    old, new = trigger_of(pair.base.spec), trigger_of(pair.candidate.spec)
    if MODE_RANKS[new.mode] > MODE_RANKS[old.mode] or more_firings(pair, old, new):
        return None
    if new.has_seconds and not (old.has_seconds or pair.deployment.scheduled_by_loopy):
        return unproven("a host reads the six fields as other times", "write five fields")
    if new.firings(leap_year=False) < old.firings(leap_year=False):
        return strands_a_run(pair) or tighter("it starts less often")
    return harmless("it starts no more often")


def _artifacts(pair: Pair, edit: Edit) -> Reason | None:
    before, after = pair.base.spec.artifacts, pair.candidate.spec.artifacts
    if after is None:
        return tighter("no file leaves the loop")
    key = edit.key.rpartition(".")[2]
    is_wider = before is None or any(each.key == key for each in widenings(before, after, pair.paths))
    return None if is_wider else tighter("no other file can leave the loop")


def _notify(pair: Pair, edit: Edit) -> Reason | None:
    before, after = pair.base.spec.notify, pair.candidate.spec.notify
    if edit.key == "notify.channels":
        is_safe = set(after.channels) <= set(before.channels) and (
            before.policy == "never" or hears_no_less(before, after)
        )
        return harmless("the channel heard nothing") if is_safe else None
    is_safe = hears_no_less(replace(before, channels=after.channels), after)
    return harmless("each channel hears of all that it did") if is_safe else None


def _backoff(pair: Pair, edit: Edit) -> Reason | None:
    if not pair.candidate.spec.retry.max:
        return same("there are no retries to wait for")
    if edit.after <= edit.before:
        return None
    before, after = (last_backoff(side.spec.retry) for side in (pair.base, pair.candidate))
    outlasts = edit.after > pair.new.wallclock or before <= pair.new.wallclock < after
    return outlasts_budget(pair) if outlasts else tighter("a longer wait")


def _runtime(pair: Pair, edit: Edit) -> Reason:
    if (compiled_for := pair.deployment.target) is None:
        return unproven(
            "each compiler gives a spec another meaning", "read the spec as that target will run it"
        )
    if compiled_for == edit.after:
        return same("the artifact is already compiled for it")
    return unproven(*unfollowed(edit.after, compiled_for))


def _recipe(pair: Pair, edit: Edit) -> Reason | None:
    before, after = pair.base.facts.recipe, pair.candidate.facts.recipe
    if before is None:
        return tighter("the recipe's fixtures now apply")
    return same("it belongs to the same recipe") if before == after else None


def _first_no_progress(pair: Pair, edit: Edit) -> Reason | None:
    is_new = edit.kind == "added" and has_only(edit.after, "fingerprint", "max_repeats")
    return tighter("a limit where there was none") if is_new else None


RULES: dict[str, Rule] = {
    **dict.fromkeys(
        ("loopspec", "provenance.factory_version", "provenance.source", "provenance.run_id"), _LABEL
    ),
    **dict.fromkeys(
        ("inputs.*.description", "state.vars.*.description", "provenance.recipe.version"), _LABEL
    ),
    **dict.fromkeys(("meta.name", "meta.version", "meta.description"), _META),
    **dict.fromkeys(("provenance.recipe", "provenance.recipe.name"), _recipe),
    **dict.fromkeys(
        ("state.store", "observe.trace"), always(same("the runtime keeps its journal either way"))
    ),
    **dict.fromkeys(("caps.budget.tokens", "caps.budget.usd"), _lower_limit),
    **dict.fromkeys(("caps.max_iterations", "caps.no_progress.max_repeats", "retry.max"), _lower_limit),
    **dict.fromkeys(("artifacts.max_files", "artifacts.max_bytes"), _lower_limit),
    **dict.fromkeys(("artifacts", "artifacts.include", "artifacts.exclude"), _artifacts),
    **dict.fromkeys(("schedule.mode", "schedule.cron"), _schedule),
    **dict.fromkeys(("notify.policy", "notify.channels"), _notify),
    "pattern": always(harmless("it only chooses the injected caps, which are compared by themselves")),
    "observe.notify": always(same("nothing reads it")),
    "target.emit": always(harmless("it chooses the files around the same loop")),
    "target.runtime": _runtime,
    "terminate.signal": _earlier_in(get_args(Signal), "a stronger kind of proof"),
    "terminate.until": _exit,
    "caps.budget.wallclock": lambda pair, edit: strands_a_run(pair) or _lower_limit(pair, edit),
    "caps.on_cap_exceeded": _earlier_in(STRICTEST_FIRST, "a cap has a stricter consequence"),
    "caps.no_progress": _first_no_progress,
    "caps.no_progress.fingerprint": _fingerprint,
    "retry.backoff_ms": _backoff,
}
