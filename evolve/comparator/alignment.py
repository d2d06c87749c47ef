"""What two sequences have in common, in near-linear time: for lines, words and steps alike."""

from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Literal, TypeVar

_Item = TypeVar("_Item")
Positions = tuple[int, int]
Kind = Literal["same", "removed", "added"]

# A fixed number of linear passes keeps the whole linear. Stopping early only makes a diff longer.
_PASSES = 6
_NEIGHBOURS = 10
_LEAST_LIKENESS = 0.4


def common(before: Sequence[Hashable], after: Sequence[Hashable]) -> Iterator[Positions]:
    """The positions of a long common subsequence, by patience sorting."""
    return _common(before, after, range(len(before)), range(len(after)), _PASSES)


def stretches(before: Sequence[Hashable], after: Sequence[Hashable]) -> Iterator[tuple[Kind, range, range]]:
    """Both sequences from start to end, cut into what stays, goes and comes."""
    same_from = old = new = 0
    for next_old, next_new in (*common(before, after), (len(before), len(after))):
        differs = next_old > old or next_new > new
        if old > same_from and (differs or next_old == len(before)):
            yield "same", range(same_from, old), range(new - (old - same_from), new)
        if next_old > old:
            yield "removed", range(old, next_old), range(new, new)
        if next_new > new:
            yield "added", range(next_old, next_old), range(new, next_new)
        if differs:
            same_from = next_old
        old, new = next_old + 1, next_new + 1


def alike(before: Sequence[frozenset[str]], after: Sequence[frozenset[str]]) -> list[Positions]:
    """Pairs each set of words with the one most like it, near either end's count, and without crossing."""
    scored = []
    for old, words in enumerate(before):
        centres = (old, old + len(after) - len(before))
        near = {new for at in centres for new in range(max(at - _NEIGHBOURS, 0), at + _NEIGHBOURS + 1)}
        for new in (each for each in near if each < len(after)):
            likeness = 2 * len(words & after[new]) / (len(words) + len(after[new]) or 1)
            if likeness >= _LEAST_LIKENESS:
                scored.append((-likeness, abs(old - new), old, new))
    chosen: dict[int, int] = {}
    taken: set[int] = set()
    for *_, old, new in sorted(scored):
        if old not in chosen and new not in taken:
            chosen[old] = new
            taken.add(new)
    return in_order(sorted(chosen.items()))


def pair_off(
    before: Sequence[_Item],
    after: Sequence[_Item],
    signs: Iterable[Callable[[_Item], Hashable]],
    partners: dict[_Item, _Item],
) -> None:
    """Adds to `partners` the items that have none and share a sign, trying each in turn. None is no sign."""
    for sign_of in signs:
        taken = set(partners.values())
        before = [each for each in before if each not in partners]
        after = [each for each in after if each not in taken]
        if not (before and after):
            return
        waiting: dict[Hashable, list[_Item]] = {}
        for each in reversed(after):
            waiting.setdefault(sign_of(each), []).append(each)
        for each in before:
            if (sign := sign_of(each)) is not None and (queue := waiting.get(sign)):
                partners[each] = queue.pop()


def in_order(pairs: Sequence[Positions]) -> list[Positions]:
    """The most pairs that ascend on both sides, given pairs that ascend on the first."""
    tops: list[int] = []
    top_index: list[int] = []
    previous: list[int] = []
    for index, (_, position) in enumerate(pairs):
        pile = bisect_left(tops, position)
        previous.append(top_index[pile - 1] if pile else -1)
        tops[pile : pile + 1] = [position]
        top_index[pile : pile + 1] = [index]
    kept = []
    index = top_index[-1] if top_index else -1
    while index >= 0:
        kept.append(pairs[index])
        index = previous[index]
    return kept[::-1]


def _common(
    before: Sequence[Hashable], after: Sequence[Hashable], old: range, new: range, passes: int
) -> Iterator[Positions]:
    shorter = min(len(old), len(new))
    head = tail = 0
    while head < shorter and before[old[head]] == after[new[head]]:
        head += 1
    while head + tail < shorter and before[old[-1 - tail]] == after[new[-1 - tail]]:
        tail += 1
    yield from zip(old[:head], new[:head], strict=True)

    old_end, new_end = old.stop - tail, new.stop - tail
    left, right = old.start + head, new.start + head
    if passes and head + tail < shorter:
        anchors = _anchors(_places(before, range(left, old_end)), _places(after, range(right, new_end)))
        for i, j in anchors:
            if i > left and j > right:
                yield from _common(before, after, range(left, i), range(right, j), passes - 1)
            yield i, j
            left, right = i + 1, j + 1
        if anchors:
            yield from _common(before, after, range(left, old_end), range(right, new_end), passes - 1)
    yield from zip(range(old_end, old.stop), range(new_end, new.stop), strict=True)


def _places(items: Sequence[Hashable], within: range) -> dict[Hashable, list[int]]:
    places: dict[Hashable, list[int]] = {}
    for index in within:
        places.setdefault(items[index], []).append(index)
    return places


def _anchors(old: dict[Hashable, list[int]], new: dict[Hashable, list[int]]) -> list[Positions]:
    shared = [(places, new[item]) for item, places in old.items() if item in new]
    unique = [(mine[0], theirs[0]) for mine, theirs in shared if len(mine) == len(theirs) == 1]
    return in_order(
        unique or sorted(pair for mine, theirs in shared for pair in zip(mine, theirs, strict=False))
    )
