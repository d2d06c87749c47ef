"""A rule says why edits at one key of the language are safe. A key without one has no safe edit."""

from collections.abc import Callable

from msgspec import Struct

from evolve.comparator.diff.edits import Edit, items_of
from evolve.comparator.evidence import Account
from evolve.comparator.pair import Pair
from evolve.spec.model import Part
from evolve.spec.values import UNDEFINED


class Reason(Struct, frozen=True):
    account: Account
    why: str
    help: str | None = None
    """Only where the rule can say why it found no proof, and the account is "gated"."""


Rule = Callable[[Pair, Edit], Reason | None]
"""None is no proof."""


def same(why: str) -> Reason:
    return Reason("same", why)


def harmless(why: str) -> Reason:
    return Reason("harmless", why)


def tighter(why: str) -> Reason:
    return Reason("tighter", why)


def unproven(why: str, help: str | None = None) -> Reason:
    return Reason("gated", why, help)


def outlasts_budget(pair: Pair) -> Reason:
    budget = pair.candidate.spec.caps.budget.wallclock
    return unproven(
        f"the run would wait for longer than its whole wallclock budget of {budget}",
        "a run that wakes past its budget stops there, with the rest of that iteration not done",
    )


def always(reason: Reason) -> Rule:
    return lambda pair, edit: reason


def has_only(part: Part, *keys: str) -> bool:
    """A rule for a whole new part vouches only for the keys that it knows."""
    return all(key in keys or value is UNDEFINED for key, value in items_of(part))
