"""Whether two operations run in the same cases, given that they read the same values."""

from itertools import product

from msgspec import Struct

from evolve.comparator.meaning.operations import Operation
from evolve.comparator.meaning.outline import Outline
from evolve.comparator.relations.matching import Matching
from evolve.comparator.relations.proofs import Conditions, Gap, Proofs
from evolve.comparator.relations.reads import Reads, reads, shared_reads
from evolve.spec.expressions.tree import names_under


class Breach(Struct, frozen=True):
    """Two guards that may part ways, each given as the operations whose `when` make it up."""

    gap: Gap
    olds: list[Operation]
    news: list[Operation]


def conditions(levels: list[Operation]) -> Conditions:
    return tuple(each.when for each in reversed(levels) if each.when)


class Guards:
    """A step's guard is its own `when` and those of the reduces around it."""

    def __init__(self, base: Outline, candidate: Outline, matching: Matching, proofs: Proofs) -> None:
        self._base, self._candidate = base, candidate
        self._matching, self._proofs = matching, proofs
        # All the steps in a reduce ask the same about it.
        self._gaps: dict[tuple[Operation, Operation, bool], Gap | None] = {}
        self._reads: dict[tuple[Operation, Operation], Reads] = {}
        self._walked: dict[tuple[Operation, Operation], Reads | None] = {}

    def compare(self, old: Operation, new: Operation, *, wider: bool) -> Breach | list[Reads]:
        """A case where only `new` runs (or only `old`). Failing that, the reads that the proof rests on."""
        olds, news = list(old.lineage()), list(new.lineage())
        breach = Breach(Gap(), olds, news)
        if len(olds) == len(news):
            levels = [level for level in zip(olds, news, strict=True) if level[0].when or level[1].when]
            for before, after in levels:
                if gap := self._gap(before, after, wider):
                    breach = Breach(gap, [before], [after])
                    break
            else:
                return [self._shared(*level) for level in levels]
            if len(levels) == 1:
                return breach
        # A `when` may have moved between a step and its reduce. Taken together, they must see one state.
        if not (_sees_one_state(self._base, olds) and _sees_one_state(self._candidate, news)):
            return breach
        if gap := self._proofs.gap(conditions(olds), conditions(news), wider=wider):
            return Breach(gap, olds, news)
        return [
            self._shared(before, after) for before, after in product(olds, news) if before.when and after.when
        ]

    def reduced(self, old: Operation, new: Operation) -> list[Reads] | None:
        """What the reduces around both walk over, or None if they are not the same reduces."""
        found = []
        while old.parent and new.parent:
            old, new = old.parent, new.parent
            if (old, new) not in self._walked:
                same = self._matching.successor.get(old) is new and old.subject == new.subject
                self._walked[old, new] = reads([new.subject or ""], old.clock, new.clock) if same else None
            if (walked := self._walked[old, new]) is None:
                return None
            found.append(walked)
        return None if old.parent or new.parent else found

    def _gap(self, old: Operation, new: Operation, wider: bool) -> Gap | None:
        if (key := (old, new, wider)) not in self._gaps:
            self._gaps[key] = self._proofs.gap(conditions([old]), conditions([new]), wider=wider)
        return self._gaps[key]

    def _shared(self, old: Operation, new: Operation) -> Reads:
        if (old, new) not in self._reads:
            self._reads[old, new] = shared_reads(conditions([old]), conditions([new]), old.clock, new.clock)
        return self._reads[old, new]


def _sees_one_state(outline: Outline, lineage: list[Operation]) -> bool:
    """No variable that both a reduce's `when` and one inside it read is written in that reduce."""
    inner: set[str] = set()
    for each in lineage:
        names = names_under("state", *conditions([each]))
        if any(_is_written_in(outline, name, each) for name in inner.intersection(names)):
            return False
        inner.update(names)
    return True


def _is_written_in(outline: Outline, variable: str, reduce: Operation) -> bool:
    writes = outline.writes.get(variable, [])
    following = outline.writes_before(variable, reduce.clock)
    return following < len(writes) and reduce in writes[following].by.lineage()
