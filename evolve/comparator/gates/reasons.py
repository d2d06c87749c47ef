"""Findings about conditions and order, which several gates share."""

from collections.abc import Callable, Iterable, Iterator

from evolve.comparator.evidence import Finding
from evolve.comparator.excerpts import arrow
from evolve.comparator.normal.operations import Operation, guard_text
from evolve.comparator.pair import Pair
from evolve.comparator.proofs.guards import Breach
from evolve.comparator.proofs.implication import Gap
from evolve.comparator.proofs.origins import Cause
from evolve.comparator.proofs.reads import Reads
from evolve.spec.paths import Path

_UNDECIDED = "keep the old condition whole and add to it, or compare a saved value with a constant"


def unproved(
    pair: Pair,
    gap: Gap,
    paths: tuple[Path, Path],
    texts: tuple[str, str],
    outcome: str,
    aliases: tuple[str, ...] = (),
) -> Finding:
    """`outcome` completes both `… with x = 5` and `could not tell whether it …`."""
    before, after = texts
    witness = gap.witness(outcome, aliases)
    if witness is None:
        message = f"could not tell whether it {outcome} in a new case"
    else:
        message = arrow(before, after) if before != after else "reads an input that has another default"
    help = None if witness else _UNDECIDED
    return pair.finding(*paths, message, before=before, after=after, witness=witness, help=help)


def drifted(pair: Pair, causes: Iterable[Cause], consequence: str) -> Iterator[Finding]:
    """Each points at its cause, which is where the edit is."""
    for cause in causes:
        values = f" ({arrow(cause.before, cause.after)})" if cause.before and cause.after else ""
        message = f"{cause.message}{values}, {consequence}"
        yield pair.finding(cause.path, cause.base_path, message, before=cause.before, after=cause.after)


def other_cases(
    pair: Pair,
    old: Operation,
    new: Operation,
    causes_of: Callable[[list[Reads]], list[Cause]],
    *,
    wider: bool,
) -> Iterator[Finding]:
    """Why `new` may run where `old` did not, or with `wider` false, be skipped where `old` ran.

    Either its guard says so, or `causes_of` finds that what the guard reads has changed.
    """
    found = pair.guards.compare(old, new, wider=wider)
    if isinstance(found, Breach):
        if found not in pair.breaches:  # the steps in a reduce share its breach
            paths = (*found.news[0].path, "when"), (*found.olds[0].path, "when")
            texts = guard_text(found.olds), guard_text(found.news)
            outcome = "can now run" if wider else "can now be skipped"
            pair.breaches[found] = unproved(pair, found.gap, paths, texts, outcome, found.news[0].aliases)
        yield pair.breaches[found]
    elif causes := causes_of(found):
        yield from drifted(
            pair, causes, f"so {new.name} may {'run in other cases' if wider else 'be skipped'}"
        )


def other_reduces(pair: Pair, old: Operation, new: Operation) -> Iterator[Finding]:
    if (walked := pair.guards.reduced(old, new)) is None:
        before, after = _repetition(old), _repetition(new)
        message = arrow(before, after) if before != after else "is now inside another reduce"
        yield pair.finding(new.path, old.path, message, before=before, after=after)
    elif walked:
        yield from drifted(pair, pair.drift.causes(walked), f"so {new.name} may run for other items")


def _repetition(operation: Operation) -> str:
    overs = [each.subject_text for each in operation.lineage() if each.kind == "reduce"]
    return ", ".join(f"for each of {over}" for over in reversed(overs)) or "once an iteration"


def first_followers(pair: Pair, kinds: tuple[str, ...]) -> dict[Operation, Operation]:
    """For each operation of the base: of the steps of these kinds that came after it, the one now first."""
    followers = {}
    first = None
    for old in reversed(pair.base.outline.operations):
        if first:
            followers[old] = first
        new = pair.matching.successor.get(old)
        if new and old.kind in kinds and old.role == "body" and (not first or new.position < first.position):
            first = new
    return followers


def overtaken(pair: Pair, old: Operation, new: Operation, follower: Operation | None) -> Iterator[Finding]:
    if follower and follower.position < new.position:
        before, after = f"before {follower.name}", f"after {follower.name}"
        yield pair.finding(
            new.path, old.path, f"came {before}, and now comes after it", before=before, after=after
        )
