"""Objections that several gates make in the same words. Each `of_x` turns what a proof found into one."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from evolve.comparator.excerpts import arrow
from evolve.comparator.normal.operations import WAITS, Operation, guard_text
from evolve.comparator.objections import ANY_GATE, Objection
from evolve.comparator.pair import Pair
from evolve.comparator.proofs.dataflow import CauseFinder
from evolve.comparator.proofs.guards import GuardGap, Reads
from evolve.comparator.proofs.implication import Gap
from evolve.comparator.proofs.order import Clash
from evolve.comparator.proofs.origins import Cause
from evolve.spec.paths import Path

SAME_TEXT = "has the same text, but a name in it now stands for something else"
_UNDECIDED = "keep the old condition whole and add to it, or compare a saved value with a constant"


def of_gap(
    pair: Pair,
    gap: Gap,
    paths: tuple[Path, Path],
    texts: tuple[str, str],
    outcome: str,
    aliases: tuple[str, ...] = (),
    also: tuple[Path, ...] = (),
) -> Objection:
    """`outcome` completes both `… with x = 5` and `could not tell whether it …`."""
    witness = gap.witness(outcome, aliases)
    also = (*also, *gap.default_paths)
    if texts[0] == texts[1] and gap.defaults:
        default = pair.origins.starts["inputs", gap.defaults[0]]
        reader = pair.candidate.document.label(paths[0])
        return replace(of_cause(default, f"and `{reader}` reads it"), witness=witness, also=gap.default_paths)
    before, after = (None, None) if texts[0] == texts[1] else texts
    if witness is None:
        message = f"could not tell whether it {outcome} in a new case"
        return Objection(*paths, message, before, after, help=_UNDECIDED, also=also)
    message = "" if before else SAME_TEXT
    return Objection(*paths, message, before, after, witness, also=also)


def of_cause(cause: Cause, consequence: str, defers_to: str | None = None) -> Objection:
    """It points at the edit behind a read, and not at the step that reads."""
    before, after = (None, None) if cause.before == cause.after else (cause.before, cause.after)
    values = f" ({arrow(before, after)})" if before and after else ""
    message = f"{cause.message}{values}, {consequence}"
    return Objection(
        cause.path, cause.base_path, message, before, after, also=cause.also, defers_to=defers_to
    )


def of_causes(causes: Iterable[Cause], consequence: str, defers_to: str | None = None) -> Iterator[Objection]:
    """A step that is gated for being dropped, moved or narrowed needs no second gate for its writes."""
    return (of_cause(cause, consequence, ANY_GATE if cause.is_of_timing else defers_to) for cause in causes)


def of_guards(
    pair: Pair, old: Operation, new: Operation, *, wider: bool
) -> tuple[Objection | None, Sequence[Reads]]:
    """Why `new` may run where `old` did not, or with `wider` false be skipped, and what both guards read."""
    found = pair.guards.compare(old, new, wider=wider)
    if not isinstance(found, GuardGap):
        return None, found
    texts = guard_text(found.olds), guard_text(found.news)
    outcome = "can now run" if wider else "can now be skipped"
    objection = of_gap(pair, found.gap, found.paths, texts, outcome, found.news[0].aliases, found.places)
    return objection, found.reads


def of_reduces(pair: Pair, finder: CauseFinder, old: Operation, new: Operation) -> Iterator[Objection]:
    if (walked := pair.guards.reduced(old, new)) is not None:
        # A wait stays with the effects in its reduce, and their gate reports the other items.
        defers_to = "effect-expansion" if new.kind in WAITS else None
        yield from of_causes(finder.causes(walked), f"so {new.name} may run for other items", defers_to)
        return
    also = new.reduce_places
    if (before := _repetition(old)) == (after := _repetition(new)):
        yield Objection(new.path, old.path, "is now inside another reduce", also=also)
    else:
        yield Objection(new.path, old.path, before=before, after=after, also=also)


def _repetition(operation: Operation) -> str:
    overs = [each.subject_text for each in operation.lineage() if each.kind == "reduce"]
    return ", ".join(f"for each of {over}" for over in reversed(overs)) or "once an iteration"


def of_clash(pair: Pair, clash: Clash, consequence: str = "") -> Objection:
    """It points at the one of the two that the diff lists as moved."""
    subject, other, was, now = clash.was_first, clash.now_first, "before", "after"
    if other in pair.matching.moved and subject not in pair.matching.moved:
        subject, other, was, now = other, subject, now, was
    before, after = f"{was} {other.name}", f"{now} {other.name}"
    message = f"came {before}, and now comes {now} it{consequence}"
    also = (*subject.places, *other.places)
    return Objection(subject.path, pair.matching.predecessor[subject].path, message, before, after, also=also)
