"""Which steps changed places, and whether that can matter."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import Literal

from msgspec import Struct

from evolve.comparator.caching import cached_method
from evolve.comparator.normal.influence import Influence
from evolve.comparator.normal.operations import EFFECTS, WAITS, Operation
from evolve.comparator.normal.outline import Outline
from evolve.comparator.proofs.implication import Prover
from evolve.comparator.proofs.matching import Matching
from evolve.spec.expressions.tree import Constant

MOST_SWAPS = 5_000

ClashKind = Literal["asked late", "asked early", "workspace", "variable"]


class Clash(Struct, frozen=True):
    """Two operations of the candidate that changed places, where the order may matter."""

    was_first: Operation
    now_first: Operation
    kind: ClashKind


class Ordering:
    def __init__(self, base: Influence, candidate: Influence, matching: Matching, prover: Prover) -> None:
        self._base, self._candidate = base, candidate
        self._matching, self._prover = matching, prover

    @cached_property
    def clashes(self) -> list[Clash]:
        found = []
        for first, second in self.swaps[:MOST_SWAPS]:
            olds = (self._matching.predecessor[each] for each in (first, second))
            kind = _clash_kind(self._candidate, first, second) or _clash_kind(self._base, *olds)
            if kind and not self.exclusive(first, second):
                found.append(Clash(first, second, kind))
        return found

    def moves_freely(self, operation: Operation) -> bool:
        """Whether neither it nor a step in it clashes with any step that it passed."""
        return len(self.swaps) <= MOST_SWAPS and operation not in self._clashing

    @cached_property
    def _clashing(self) -> set[Operation]:
        pairs = ((clash.was_first, clash.now_first) for clash in self.clashes)
        return {each for first, second in pairs for each in {*first.lineage()} ^ {*second.lineage()}}

    @cached_property
    def swaps(self) -> list[tuple[Operation, Operation]]:
        """Of the candidate: one that came first, and one that now comes before it."""
        return list(islice(self._inversions(), MOST_SWAPS + 1)) if self._matching.moved else []

    def _inversions(self) -> Iterator[tuple[Operation, Operation]]:
        """By an insertion sort back into the base's order, whose cost is the number of them."""
        seen: list[tuple[int, Operation]] = []
        for old, new in self._matching.pairs:
            at = len(seen)
            while at and seen[at - 1][0] > old.position:
                at -= 1
                yield new, seen[at][1]
            seen.insert(at, (old.position, new))

    @cached_method
    def exclusive(self, one: Operation, other: Operation) -> bool:
        """Whether, in both specs, at most one of these two of the candidate runs in a pass."""
        olds = (self._matching.predecessor[each] for each in (one, other))
        return self._apart(self._candidate.outline, one, other) and self._apart(self._base.outline, *olds)

    def _apart(self, outline: Outline, one: Operation, other: Operation) -> bool:
        """Their guards, or those of the reduces that part them, contradict each other."""
        ones, others = list(one.lineage()), list(other.lineage())
        while ones and others and ones[-1] is others[-1]:
            del ones[-1], others[-1]
        if not (ones and others and outline.compiler.evaluates):
            return False
        one, other = ones[-1], others[-1]
        span = min(one.clock, other.clock), max(one.end, other.end)
        mine, theirs = outline.still_terms(one, *span), outline.still_terms(other, *span)
        return bool(mine and theirs) and self._prover.implies((*mine, *theirs), (Constant(False),))


def _clash_kind(side: Influence, first: Operation, second: Operation) -> ClashKind | None:
    if side.is_idle(first) or side.is_idle(second):
        return None
    if first.kind == "approval" and second.kind in EFFECTS and not side.prints(second):
        return "asked late"
    if second.kind == "approval" and (side.uses_workspace(first) or side.steering_writes(first)):
        return "asked early"
    acting = [side.uses_workspace(each) for each in (first, second)]
    if all(acting) or (any(acting) and (first.kind in WAITS or second.kind in WAITS)):
        return "workspace"
    for writer, other in ((first, second), (second, first)):
        if not side.steering_writes(writer).isdisjoint((*other.reads, *side.steering_writes(other))):
            return "variable"
    return None
