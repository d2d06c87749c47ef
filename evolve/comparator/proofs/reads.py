"""What both specs read at one place, and at which point of an iteration each does."""

from collections.abc import Iterable

from msgspec import Struct

from evolve.analysis.conditions.domains import Name, name_of
from evolve.comparator.proofs.implication import Conditions
from evolve.spec.expressions.tree import Expression, references


class Reads(Struct, frozen=True, cache_hash=True):
    names: tuple[Name, ...]
    base_clock: int
    clock: int


def reads(parts: Iterable[str | Expression], base_clock: int, clock: int) -> Reads:
    return Reads(tuple(map(name_of, references(*parts))), base_clock, clock)


def shared_reads(old: Conditions, new: Conditions, base_clock: int, clock: int) -> Reads:
    """What an implication rests on. It holds for any value of a variable that only one side reads."""
    names = _changeable(new)
    theirs = set(names if old == new else _changeable(old))
    return Reads(tuple(name for name in names if name in theirs), base_clock, clock)


def _changeable(conditions: Conditions) -> dict[Name, None]:
    """A proof allows for other input defaults itself, and no spec changes `env` or `iteration`."""
    return dict.fromkeys(name_of(each) for each in references(*conditions) if each.root in ("state", "meta"))
