"""Choosing one sample for each unknown so that a formula holds, without trying every combination.

The samples still open to an unknown are the bits of a mask. What must hold narrows the masks, parts that
share no unknown are settled apart, and only then does the search branch.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import TypeVar

from msgspec import Struct

from evolve.analysis.conditions.allowance import Allowance, Exhausted

_Item = TypeVar("_Item")
_MAX_BRANCHINGS = 100

Masks = dict[int, int]


class Among(Struct, frozen=True):
    unknown: int
    mask: int


class Relation(Struct, frozen=True):
    """A test of several unknowns, given the position of a sample for each."""

    unknowns: tuple[int, ...]
    test: Callable[[tuple[int, ...]], bool]
    wanted: bool


class Junction(Struct, frozen=True, cache_hash=True):
    needs_all: bool
    parts: "tuple[Formula, ...]"


Formula = bool | Among | Relation | Junction


def joined(needs_all: bool, parts: Iterable[Formula]) -> Formula:
    masks: Masks = {}
    others: dict[Formula, None] = {}
    for given in parts:
        for part in given.parts if isinstance(given, Junction) and given.needs_all == needs_all else (given,):
            if isinstance(part, Among):
                known = masks.get(part.unknown, part.mask)
                masks[part.unknown] = known & part.mask if needs_all else known | part.mask
            elif part is (not needs_all) or (
                isinstance(part, Relation) and Relation(part.unknowns, part.test, not part.wanted) in others
            ):
                return not needs_all
            elif part is not needs_all:
                others[part] = None
    merged = (*(Among(*item) for item in masks.items()), *others)
    return Junction(needs_all, merged) if len(merged) > 1 else merged[0] if merged else needs_all


def positions(mask: int) -> Iterator[int]:
    """Of the bits that are set, from the lowest."""
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


def connected(items: Sequence[_Item], keys: Callable[[_Item], Iterable[Hashable]]) -> list[list[_Item]]:
    """The items in groups, such that no two groups share a key."""
    if len(items) == 1:
        return [list(items)]
    leaders = list(range(len(items)))

    def leader(index: int) -> int:
        while leaders[index] != index:
            leaders[index] = leaders[leaders[index]]
            index = leaders[index]
        return index

    first_with: dict[Hashable, int] = {}
    for index, item in enumerate(items):
        for key in keys(item):
            leaders[leader(index)] = leader(first_with.setdefault(key, index))
    groups: dict[int, list[_Item]] = {}
    for index, item in enumerate(items):
        groups.setdefault(leader(index), []).append(item)
    return list(groups.values())


def search(formula: Formula, masks: Masks, allowance: Allowance, depth: int = 0) -> Masks | None:
    """Narrower masks within which every choice satisfies the formula, or None if no choice does."""
    if depth > _MAX_BRANCHINGS:
        raise Exhausted
    masks = dict(masks)
    while True:
        formula = _simplified(formula, masks, allowance)
        if isinstance(formula, bool):
            return masks if formula else None
        parts = formula.parts if isinstance(formula, Junction) and formula.needs_all else (formula,)
        forced = {part.unknown: part.mask for part in parts if isinstance(part, Among)}
        if not forced:
            break
        masks.update(forced)
    for group in sorted(connected(parts, _unknowns), key=len):
        attempts = (search(option, masks, allowance, depth + 1) for option in _options(group, masks))
        if (found := next(filter(None, attempts), None)) is None:
            return None
        masks = found
    return masks


def _options(parts: list[Formula], masks: Masks) -> Iterator[Formula]:
    """Cases that together cover `parts`. The largest choice goes first, since it settles the most."""
    if choices := [part for part in parts if isinstance(part, Junction)]:
        choice = max(choices, key=lambda part: sum(1 for _ in _unknowns(part)))
        rest = [part for part in parts if part is not choice]
        return (Junction(True, (option, *rest)) for option in choice.parts)
    unknown = next(each for each in _unknowns(parts[0]) if masks[each].bit_count() > 1)
    return (Junction(True, (Among(unknown, 1 << at), *parts)) for at in positions(masks[unknown]))


def _unknowns(formula: Formula) -> Iterator[int]:
    if isinstance(formula, Among):
        yield formula.unknown
    elif isinstance(formula, Relation):
        yield from formula.unknowns
    elif isinstance(formula, Junction):
        for part in formula.parts:
            yield from _unknowns(part)


def _simplified(formula: Formula, masks: Masks, allowance: Allowance) -> Formula:
    allowance.spend()
    if isinstance(formula, Junction):
        formula = joined(formula.needs_all, (_simplified(part, masks, allowance) for part in formula.parts))
    elif isinstance(formula, Relation):
        formula = _tried(formula, masks, allowance)
    if not isinstance(formula, Among):
        return formula
    still_open = masks[formula.unknown]
    if (mask := formula.mask & still_open) in (0, still_open):
        return bool(mask)
    return Among(formula.unknown, mask)


def _tried(relation: Relation, masks: Masks, allowance: Allowance) -> Formula:
    """Once all but one of its unknowns are settled, a relation is a mask for the last."""
    unsettled = [unknown for unknown in relation.unknowns if masks[unknown].bit_count() > 1]
    if len(unsettled) > 1:
        return relation
    last = (unsettled or relation.unknowns)[0]
    allowance.spend(masks[last].bit_count() * len(relation.unknowns))
    mask = 0
    for at in positions(masks[last]):
        choice = tuple(at if each == last else masks[each].bit_length() - 1 for each in relation.unknowns)
        mask |= (relation.test(choice) == relation.wanted) << at
    return Among(last, mask)
