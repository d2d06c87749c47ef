"""Which operation of the candidate is which of the base: by what it does first, and by its id only then."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property

from msgspec import Struct

from evolve.comparator.alignment import common, in_order
from evolve.comparator.normal.operations import WAITS, Operation


class _Traits(Struct, frozen=True):
    """Each is a number that stands for a value, which keeps the passes cheap."""

    sort: int
    """Its kind, with both kinds of sleep as one."""
    action: int
    """Its kind and its command, request or harness."""
    behaviour: int
    """All that it does, apart from its words."""
    words: int
    writes: int
    purpose: int | None
    """Its words and its writes, if it has any."""
    content: int
    """Its behaviour and its words."""
    id: str | None


_PASSES: tuple[Callable[[_Traits], Hashable], ...] = (
    lambda each: each.content,
    lambda each: (each.action, each.words, each.id),
    lambda each: (each.action, each.words),
    lambda each: (each.behaviour, each.id),
    lambda each: (each.action, each.id),
    lambda each: each.behaviour,
    lambda each: (each.action, each.writes),
    lambda each: each.action,
    lambda each: (each.sort, each.id),
    lambda each: each.purpose,
)
"""From the surest sign that two operations are one. None is no sign."""


class Matching:
    def __init__(self, base: Sequence[Operation], candidate: Sequence[Operation]) -> None:
        numbers: dict[Hashable, int] = {}
        self._traits = _traits(base, numbers) | _traits(candidate, numbers)
        contents = ([self._traits[each].content for each in side] for side in (base, candidate))
        self.successor = {base[old]: candidate[new] for old, new in common(*contents)}
        """For an operation of the base that still exists."""
        self.removed, self.added = list(base), list(candidate)
        for key in _PASSES:
            self._keep_unmatched()
            if self.removed and self.added:
                self._match_by(key)
        self._keep_unmatched()
        self._untangle(base)
        self.predecessor = {new: old for old, new in self.successor.items()}
        self.pairs = [(self.predecessor[new], new) for new in candidate if new in self.predecessor]
        """In the candidate's order."""

    def is_unchanged(self, old: Operation, new: Operation) -> bool:
        """Apart from its id and its place."""
        return self._traits[old].content == self._traits[new].content

    @cached_property
    def moved(self) -> set[Operation]:
        """As few of the candidate's as explain its order. The steps in a reduce move with it, unlisted."""
        moved = set()
        siblings: dict[Operation | None, dict[tuple[int, int], Operation]] = defaultdict(dict)
        for old, new in self.pairs:
            if (old.parent and self.successor.get(old.parent, old.parent)) is not new.parent:
                moved.add(new)
            elif new.role == "body":
                siblings[new.parent][new.position, old.position] = new
        for by_positions in siblings.values():
            moved.update(by_positions[each] for each in by_positions.keys() - in_order(list(by_positions)))
        return moved

    def _keep_unmatched(self) -> None:
        if self.removed or self.added:
            taken = set(self.successor.values())
            self.removed = [each for each in self.removed if each not in self.successor]
            self.added = [each for each in self.added if each not in taken]

    def _match_by(self, key: Callable[[_Traits], Hashable]) -> None:
        waiting: dict[Hashable, deque[Operation]] = defaultdict(deque)
        for new in self.added:
            waiting[key(self._traits[new])].append(new)
        for old in self.removed:
            if (sign := key(self._traits[old])) is not None and (queue := waiting.get(sign)):
                self.successor[old] = queue.popleft()

    def _untangle(self, base: Sequence[Operation]) -> None:
        """Identical operations can stand in for each other, so they keep their order."""
        twins: dict[int, list[Operation]] = defaultdict(list)
        for old in base:
            if old in self.successor:
                twins[self._traits[old].content].append(old)
        for olds in twins.values():
            if len(olds) > 1:
                news = sorted((self.successor[old] for old in olds), key=lambda new: new.position)
                self.successor.update(zip(olds, news, strict=True))


def _traits(operations: Sequence[Operation], numbers: dict[Hashable, int]) -> dict[Operation, _Traits]:
    def number(*value: Hashable) -> int:
        return numbers.setdefault(value, len(numbers))

    traits: dict[Operation, _Traits] = {}
    inside: dict[Operation | None, list[_Traits]] = defaultdict(list)
    for each in reversed(operations):  # a reduce is known by the steps in it, which come after it
        steps = inside.pop(each, ())
        action = number(each.role, each.kind, each.effect, each.kind == "reduce" and each.subject)
        writes = number(each.written)
        subjects = each.subject, each.parent and each.parent.subject
        behaviour = number(
            action, each.when, writes, each.settings, subjects, *(step.behaviour for step in steps)
        )
        words = number(each.words, *(step.words for step in steps))
        sort = number(each.role, "sleep" if each.kind in WAITS else each.kind)
        content = number(behaviour, words)
        purpose = number(sort, words, writes) if each.words or each.writes else None
        traits[each] = _Traits(sort, action, behaviour, words, writes, purpose, content, each.id)
        inside[each.parent].append(traits[each])
    return traits
