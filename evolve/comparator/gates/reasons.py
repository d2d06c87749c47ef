"""Findings about conditions, shared by the gates for exits, effects, approvals and preconditions."""

from collections.abc import Iterator

from evolve.comparator.evidence import Finding
from evolve.comparator.excerpts import arrow
from evolve.comparator.meaning.operations import Operation
from evolve.comparator.pair import Pair
from evolve.comparator.relations.guards import guard_text
from evolve.comparator.relations.proofs import Gap
from evolve.spec.expressions.tree import show
from evolve.spec.paths import Path

_UNDECIDED = "keep the old condition whole and add to it, or compare a saved value with a constant"


def unproved(
    pair: Pair, gap: Gap, path: Path, base_path: Path, texts: tuple[str, str], outcome: str
) -> Finding:
    """`outcome` completes both `… with x = 5` and `could not tell whether it …`."""
    before, after = texts
    witness = gap.witness(outcome)
    if witness is None:
        message = f"could not tell whether it {outcome} in a new case"
    else:
        message = arrow(before, after) if before != after else "reads an input that has another default"
    help = None if witness else _UNDECIDED
    return pair.finding(path, base_path, message, before=before, after=after, witness=witness, help=help)


def other_cases(pair: Pair, old: Operation, new: Operation, *, wider: bool) -> Iterator[Finding]:
    """Why `new` may run where `old` did not, or with `wider` false, be skipped where `old` ran."""
    found = pair.guards.compare(old, new, wider=wider)
    if isinstance(found, Gap):
        outcome = "can now run" if wider else "can now be skipped"
        texts = guard_text(old), guard_text(new)
        yield unproved(pair, found, (*new.path, "when"), (*old.path, "when"), texts, outcome)
    elif found:
        for cause in pair.drift.causes(found):
            yield pair.drifted(cause, f"so {new.name} may {'run in new cases' if wider else 'be skipped'}")


def other_reduces(pair: Pair, old: Operation, new: Operation) -> Iterator[Finding]:
    if not pair.guards.same_reduces(old, new):
        before, after = (_repetition(each) for each in (old, new))
        message = arrow(before, after) if before != after else "is now inside another reduce"
        yield pair.finding(new.path, old.path, message, before=before, after=after)
    elif new.parent:
        for cause in pair.drift.causes(pair.guards.reduced_reads(old, new)):
            yield pair.drifted(cause, f"so {new.name} runs for other items")


def _repetition(operation: Operation) -> str:
    overs = [show(each.subject) for each in operation.lineage() if each.kind == "reduce" and each.subject]
    return ", ".join(f"for each of {over}" for over in reversed(overs)) or "once an iteration"
