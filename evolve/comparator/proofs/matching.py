"""Which operation of the candidate is which of the base: by what it does first, and by its id only then."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property

from evolve.comparator.alignment import common, in_order, pair_off
from evolve.comparator.normal.operations import WAITS, Operation


def _action(each: Operation) -> tuple[Hashable, ...]:
    """Its kind and its command, request, harness or list."""
    return each.role, each.kind, each.effect, each.kind == "reduce" and each.subject


def _behaviour(each: Operation) -> tuple[Hashable, ...]:
    """All that it does, apart from its words. A reduce is known by the steps in it too."""
    own = *_action(each), each.when, each.written, each.settings, each.subject
    return *own, each.parent and each.parent.subject, *map(_behaviour, each.inside)


def _words(each: Operation) -> Hashable:
    return (each.words, *map(_words, each.inside)) if each.inside else each.words


def _content(each: Operation) -> Hashable:
    return *_behaviour(each), _words(each)


def _sort(each: Operation) -> Hashable:
    return each.role, "sleep" if each.kind in WAITS else each.kind


_PASSES: tuple[Callable[[Operation], Hashable], ...] = (
    _content,
    lambda each: (_action(each), _words(each), each.id),
    lambda each: (_action(each), _words(each)),
    lambda each: (_behaviour(each), each.id),
    lambda each: (_action(each), each.id),
    _behaviour,
    lambda each: (_action(each), each.written),
    _action,
    lambda each: (_sort(each), each.id),
    lambda each: (_sort(each), each.words, each.written) if each.words or each.writes else None,
)
"""From the surest sign that two operations are one. None is no sign."""


class Matching:
    def __init__(self, base: Sequence[Operation], candidate: Sequence[Operation]) -> None:
        self._base_contents, self._contents = _numbered_contents(base, candidate)
        self.successor = {base[i]: candidate[j] for i, j in common(self._base_contents, self._contents)}
        """For an operation of the base that still exists."""
        pair_off(base, candidate, _PASSES, self.successor)
        self._untangle(base)
        self.predecessor = {new: old for old, new in self.successor.items()}
        self.pairs = [(self.predecessor[new], new) for new in candidate if new in self.predecessor]
        """In the candidate's order."""
        self.removed = [old for old in base if old not in self.successor]
        self.added = [new for new in candidate if new not in self.predecessor]

    def is_unchanged(self, old: Operation, new: Operation) -> bool:
        """Apart from its id and its place."""
        return self._base_contents[old.position] == self._contents[new.position]

    def keeps_parent(self, old: Operation, new: Operation) -> bool:
        """Whether both are in the same reduce, or in none."""
        return (old.parent and self.successor.get(old.parent, old.parent)) is new.parent

    @cached_property
    def moved(self) -> set[Operation]:
        """As few of the candidate's as explain its order. The steps in a reduce move with it, unlisted."""
        moved = set()
        siblings: dict[Operation | None, dict[tuple[int, int], Operation]] = defaultdict(dict)
        for old, new in self.pairs:
            if not self.keeps_parent(old, new):
                moved.add(new)
            elif new.role == "body":
                siblings[new.parent][new.position, old.position] = new
        for by_positions in siblings.values():
            moved.update(by_positions[each] for each in by_positions.keys() - in_order(list(by_positions)))
        return moved

    def _untangle(self, base: Sequence[Operation]) -> None:
        """Identical operations can stand in for each other, so they keep their order."""
        twins: dict[int, list[Operation]] = defaultdict(list)
        counts = Counter(self._base_contents)
        for old, content in zip(base, self._base_contents, strict=True):
            if counts[content] > 1 and old in self.successor:
                twins[content].append(old)
        for olds in twins.values():
            news = sorted((self.successor[old] for old in olds), key=lambda new: new.position)
            self.successor.update(zip(olds, news, strict=True))


def _numbered_contents(*sides: Sequence[Operation]) -> list[list[int]]:
    """Operations with the same content get the same number."""
    numbers: dict[Hashable, int] = {}
    return [[numbers.setdefault(_content(each), len(numbers)) for each in side] for side in sides]
