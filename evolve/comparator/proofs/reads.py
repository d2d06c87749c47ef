"""What both specs read at one place, and at which point of an iteration each does."""

from collections.abc import Iterable

from msgspec import Struct

from evolve.analysis.conditions.domains import Name, names_in
from evolve.comparator.normal.operations import Operation
from evolve.spec.expressions.tree import Expression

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
