"""A few values for each unknown, such that any other value would behave like one of them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import IntEnum
from itertools import combinations, count, islice, pairwise
from math import ceil, floor, isfinite
from operator import itemgetter

from msgspec import Struct

from evolve.analysis.conditions.allowance import Allowance
from evolve.analysis.conditions.atoms import Atom
from evolve.analysis.conditions.domains import NUMERIC, Domain, distinct
from evolve.analysis.conditions.search import connected
from evolve.spec.expressions.tree import Reference
from evolve.spec.values import UNDEFINED, Value, is_number, plain_number, to_number, to_text

_MOST_SUMMED = 3


class Oddness(IntEnum):
    """How much a value would surprise the reader of a witness."""

    ORDINARY = 0
    MISSING = 1
    NEGATIVE = 2
    MISTYPED = 3


class Samples(Struct, frozen=True):
    values: list[Value]
    """The least odd first."""
    oddness: list[Oddness]

    def plainer_than(self, level: Oddness) -> int:
        """As a mask."""
        return (1 << sum(each < level for each in self.oddness)) - 1


def choose_samples(
    atoms: Sequence[Atom], domains: Mapping[Reference, Domain], allowance: Allowance
) -> dict[Reference, Samples]:
    samples = {}
    for group in connected(atoms, lambda atom: atom.unknowns):
        unknowns = list(dict.fromkeys(unknown for atom in group for unknown in atom.unknowns))
        asked = [value for atom in group for value in atom.named]
        # Unknowns that are compared with each other need each other's values, and room to differ.
        shared = [value for each in unknowns for value in domains[each].values] if len(unknowns) > 1 else []
        thresholds = [number for atom in group for number in atom.thresholds]
        if any(len(atom.unknowns) > 1 and not atom.exact for atom in group):
            # Likely witnesses for `a - b > 10 && b > 10`.
            thresholds += {a + b for a, b in combinations(thresholds[:_MOST_SUMMED], 2)}
        thresholds += filter(isfinite, map(to_number, shared))
        room = len(unknowns) + (not all(atom.exact for atom in group))
        for unknown in unknowns:
            allowance.spend(len(asked) + len(shared) + (len(thresholds) + 1) * room * room)
            domain = domains[unknown]
            values = [*domain.values, *_of_kinds(domain.kinds, asked + shared, thresholds, room)]
            if domain.unchecked:
                values += [
                    value for atom in group if atom.exact for value in atom.named if not _is_missing(value)
                ]
            ranked = [(_oddness(value, domain, bool(thresholds)), value) for value in distinct(values)]
            ranked.sort(key=itemgetter(0))
            samples[unknown] = Samples([value for _, value in ranked], [oddness for oddness, _ in ranked])
    return samples


def _oddness(value: Value, domain: Domain, meets_numbers: bool) -> Oddness:
    """What has no declared type, like `state.report.count`, is a number if it is compared with one."""
    if value is UNDEFINED or value is None:
        return Oddness.MISSING
    if domain.declared:
        fits = any(
            each.fits(value) and (each.name != "enum" or type(value) is str) for each in domain.declared
        )
    else:
        fits = is_number(value) or not (meets_numbers and domain.kinds & NUMERIC)
    if not fits or value != value:
        return Oddness.MISTYPED
    return Oddness.NEGATIVE if is_number(value) and value < 0 else Oddness.ORDINARY


def _of_kinds(
    kinds: frozenset[str], named: list[Value], thresholds: list[float], room: int
) -> Iterator[Value]:
    if not kinds:
        return
    numbers = _numbers(thresholds, room, fractions=not kinds.isdisjoint(("number", "string")))
    texts = [value for value in named if isinstance(value, str)]
    if "number" in kinds:
        yield from numbers
    elif kinds & NUMERIC:
        yield from (number for number in numbers if number % 1 == 0 and (number >= 0 or "int" in kinds))
    if "string" in kinds:
        yield from _texts(texts, numbers if thresholds or room > 1 else (), room)
    items = [plain_number(v) if type(v) is float else v for v in named if not _is_missing(v)]
    if "list" in kinds:
        yield from (["x"], [], items, *([item] for item in items), *([n] for n in range(room)))
    if "object" in kinds:
        yield from ({}, dict.fromkeys(texts, True), *({text: True} for text in texts))
        yield from ({} for _ in range(room))
    if not kinds.isdisjoint(("list", "object")):
        yield from (value for value in named if isinstance(value, list | dict))


def _numbers(thresholds: list[float], room: int, fractions: bool) -> list[float]:
    """Each threshold, and `room` numbers in every gap that holds so many. Whole numbers come first."""
    marks = [*thresholds, 0.0]
    numbers = [
        float(near)
        for distance in range(room + 1)
        for mark in marks
        for near in (ceil(mark) + distance, floor(mark) - distance)
    ]
    if fractions:
        numbers += marks
        gaps = list(pairwise(sorted(set(numbers))))
        numbers += [low + (high - low) * (n + 1) / (room + 1) for low, high in gaps for n in range(room)]
    return list(map(plain_number, dict.fromkeys(numbers)))


def _texts(named: list[str], numbers: Iterable[float], room: int) -> Iterator[str]:
    taken = set(named)
    yield from named
    others = ("other" if n == 1 else f"other-{n}" for n in count(1))
    yield from islice((text for text in others if text not in taken), room)
    yield ""
    for text in map(to_text, numbers):  # text that is ordered against a number counts as one
        while text in taken:
            text += " "
        yield text
    if room > 1:  # likely witnesses for `in` and for the order of text
        yield " ".join(named)
        yield from (f"{text}z" for text in named)


def _is_missing(value: Value) -> bool:
    return value is UNDEFINED or value is None or value != value
