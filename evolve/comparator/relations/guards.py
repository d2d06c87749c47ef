"""Whether two operations run in the same cases, given that they read the same values."""

from collections.abc import Iterable, Iterator
from itertools import product

from msgspec import Struct

from evolve.analysis.conditions.domains import Name, name_of
from evolve.comparator.meaning.operations import Operation
from evolve.comparator.meaning.outline import Outline
from evolve.comparator.relations.matching import Matching
from evolve.comparator.relations.proofs import Conditions, Gap, Proofs
from evolve.spec.expressions.tree import Expression, names_under, references, show


class Read(Struct, frozen=True):
    """A name that both specs read, and when in an iteration each does."""

    name: Name
    base_clock: int
    clock: int


def reads(parts: Iterable[str | Expression], base_clock: int, clock: int) -> list[Read]:
    return [Read(name_of(reference), base_clock, clock) for reference in references(*parts)]


def shared_reads(old: Conditions, new: Conditions, base_clock: int, clock: int) -> list[Read]:
    """What an implication rests on. It holds for any value of a variable that only one side reads."""
    theirs = set(names_under("state", *old))
    return [Read(("state", name), base_clock, clock) for name in names_under("state", *new) if name in theirs]


def guard_of(operation: Operation) -> Conditions:
    """Its own `when` and those of the reduces around it, outermost first."""
    return tuple(each.when for each in operation.lineage() if each.when)[::-1]


def guard_text(operation: Operation) -> str:
    guard = guard_of(operation)
    return " && ".join(show(each, 2 if len(guard) > 1 else 0) for each in guard) or "always"


class Guards:
    def __init__(self, base: Outline, candidate: Outline, matching: Matching, proofs: Proofs) -> None:
        self._base, self._candidate = base, candidate
        self._matching, self._proofs = matching, proofs

    def compare(self, old: Operation, new: Operation, *, wider: bool) -> Gap | list[Read]:
        """A case where only `new` runs (or only `old`). Failing that, the reads that the proof rests on."""
        olds, news = list(old.lineage()), list(new.lineage())
        found: Gap | list[Read] = Gap()
        if len(olds) == len(news):
            found = self._level_by_level(olds, news, wider)
            if len(olds) == 1 or not isinstance(found, Gap):
                return found
        # A `when` may have moved between a step and its reduce. Taken together, they must see one state.
        if _sees_one_state(self._base, olds) and _sees_one_state(self._candidate, news):
            return self._proofs.gap(guard_of(old), guard_of(new), wider=wider) or [
                read
                for before, after in product(olds, news)
                for read in shared_reads(_own(before), _own(after), before.clock, after.clock)
            ]
        return found

    def _level_by_level(self, olds: list[Operation], news: list[Operation], wider: bool) -> Gap | list[Read]:
        found = []
        for old, new in zip(olds, news, strict=True):
            if old.when or new.when:
                if gap := self._proofs.gap(_own(old), _own(new), wider=wider):
                    return gap
                found += shared_reads(_own(old), _own(new), old.clock, new.clock)
        return found

    def same_reduces(self, old: Operation, new: Operation) -> bool:
        while old.parent and new.parent:
            old, new = old.parent, new.parent
            if self._matching.successor.get(old) is not new or old.subject != new.subject:
                return False
        return old.parent is new.parent

    def reduced_reads(self, old: Operation, new: Operation) -> Iterator[Read]:
        """What the same reduces walk over."""
        while old.parent and new.parent:
            old, new = old.parent, new.parent
            yield from reads([new.subject or ""], old.clock, new.clock)


def _own(operation: Operation) -> Conditions:
    return (operation.when,) if operation.when else ()


def _sees_one_state(outline: Outline, lineage: list[Operation]) -> bool:
    """No variable in a guard inside the outermost reduce is written there, if an outer guard reads it too."""
    seen: set[str] = set()
    for each in lineage:
        names = names_under("state", *_own(each))
        if any(_is_written_in(outline, name, each) for name in seen.intersection(names)):
            return False
        seen.update(names)
    return True


def _is_written_in(outline: Outline, variable: str, reduce: Operation) -> bool:
    writes = outline.writes.get(variable, [])
    following = outline.writes_before(variable, reduce.clock)
    return following < len(writes) and reduce in writes[following].by.lineage()
