"""What both specs read at one place, and whether two operations that read the same run in the same cases."""

from collections.abc import Iterable
from itertools import product

from msgspec import Struct
from msgspec.structs import replace

from evolve.analysis.conditions.domains import Name, names_in
from evolve.comparator.caching import cached_method
from evolve.comparator.normal.operations import Operation, conditions
from evolve.comparator.normal.outline import Outline
from evolve.comparator.proofs.implication import Gap, Prover
from evolve.comparator.proofs.matching import Matching
from evolve.spec.expressions.tree import Expression, Reference
from evolve.spec.paths import Path

Readers = tuple[Operation, Operation]
"""One operation, in the base and in the candidate."""


class Reads(Struct, frozen=True, cache_hash=True):
    names: tuple[Name, ...]
    base_clock: int
    clock: int
    readers: Readers | None = None
    """None for the exit and the fingerprint."""
    conditions: tuple[Expression, ...] = ()
    """For a guard, its `when` in each spec: only their answers count, and not the values behind them."""


def reads_of(parts: Iterable[str | Expression], old: Operation, new: Operation) -> Reads:
    """Of the names in the parts, those that the base read there too."""
    known = set(old.reads)
    return Reads(tuple(name for name in names_in(*parts) if name in known), old.clock, new.clock, (old, new))


def shared_reads(
    old: Expression, new: Expression, base_clock: int, clock: int, readers: Readers | None = None
) -> Reads:
    """What a proof about two conditions rests on.

    It holds for any value of a name that only one of them reads. It allows for other input defaults itself,
    and no spec changes `env` or `iteration`.
    """
    theirs = set(names_in(old))
    names = tuple(name for name in names_in(new) if name in theirs and name[0] in ("state", "meta"))
    return Reads(names, base_clock, clock, readers)


Levels = tuple[Operation, ...]
"""A step and reduces around it, from the innermost. Together their `when` make a guard."""


class GuardGap(Struct, frozen=True, eq=False):
    """Two guards that may part ways."""

    gap: Gap
    olds: Levels
    news: Levels
    reads: tuple[Reads, ...]

    @property
    def paths(self) -> tuple[Path, Path]:
        """Of the innermost `when` that differs, in the candidate and in the base."""
        differing = (
            (old, new) for old, new in zip(self.olds, self.news, strict=False) if old.when != new.when
        )
        old, new = next(differing, (self.olds[0], self.news[0]))
        return (*new.path, "when"), (*old.path, "when")

    @property
    def places(self) -> tuple[Path, ...]:
        """Every `when` and default in the candidate that has a part in it."""
        return (*((*each.path, "when") for each in self.news), *self.gap.default_paths)


class Guards:
    """Several gates ask about each step, and all the steps in a reduce ask about that reduce."""

    def __init__(self, base: Outline, candidate: Outline, matching: Matching, prover: Prover) -> None:
        self._base, self._candidate = base, candidate
        self._matching, self._prover = matching, prover

    def compare(self, old: Operation, new: Operation, *, wider: bool) -> GuardGap | list[Reads]:
        """A case where only `new` runs (or only `old`). Failing that, the reads that the proof rests on."""
        olds, news = tuple(old.lineage()), tuple(new.lineage())
        if len(olds) != len(news):
            return self._together(olds, news, wider)
        levels = [level for level in zip(olds, news, strict=True) if level[0].when or level[1].when]
        places: list[Reads] = []
        failed = []
        for before, after in levels:
            found = self._together((before,), (after,), wider)
            if isinstance(found, GuardGap):
                failed.append((before, after))
            else:
                places += found
        if not failed:
            return places
        # A condition may have moved between a step and its reduce, or be covered by the other's.
        in_doubt = [self._names(each) for level in failed for each in level]
        related = [
            level
            for level in levels
            if level in failed
            or any(not names.isdisjoint(self._names(each)) for each in level for names in in_doubt)
        ]
        found = self._together(tuple(each for each, _ in related), tuple(each for _, each in related), wider)
        return found if isinstance(found, GuardGap) else places + found

    def holds(self, old: Operation, new: Operation, *, wider: bool) -> bool:
        """Whether `new` is shown to run in no more cases than `old` (or in no fewer)."""
        return not isinstance(self.compare(old, new, wider=wider), GuardGap)

    def reduced(self, old: Operation, new: Operation) -> list[Reads] | None:
        """What the reduces around both walk over, or None if they are not the same reduces."""
        found = []
        while old.parent and new.parent:
            old, new = old.parent, new.parent
            if (walked := self._walked(old, new)) is None:
                return None
            found.append(walked)
        return None if old.parent or new.parent else found

    @cached_method
    def _walked(self, old: Operation, new: Operation) -> Reads | None:
        same = self._matching.successor.get(old) is new and old.subject == new.subject
        return reads_of([new.subject or ""], old, new) if same else None

    @cached_method
    def _together(self, olds: Levels, news: Levels, wider: bool) -> GuardGap | list[Reads]:
        places = [
            replace(
                shared_reads(old.when, new.when, old.clock, new.clock, (old, new)),
                conditions=(old.when, new.when),
            )
            for old, new in product(olds, news)
            if old.when and new.when
        ]
        gap = self._prover.gap(conditions(olds), conditions(news), wider=wider)
        if not gap and (
            self._sees_two_states(self._base, olds) or self._sees_two_states(self._candidate, news)
        ):
            gap = Gap()
        return GuardGap(gap, olds, news, tuple(places)) if gap else places

    def _sees_two_states(self, outline: Outline, levels: Levels) -> bool:
        """A reduce's `when` and one inside it read a variable that is written in that reduce."""
        return any(
            not outline.holds_still(Reference(name), outer.clock, outer.end)
            for depth, outer in enumerate(levels)
            for inner in levels[:depth]
            for name in self._names(inner) & self._names(outer)
        )

    @cached_method
    def _names(self, operation: Operation) -> frozenset[Name]:
        return frozenset(names_in(operation.when or ""))
