"""A gate is a value, declared once. The command line, the API and docs/gates.md all show it."""

from collections.abc import Callable, Iterable

from msgspec import Struct

from evolve.comparator.case import Case
from evolve.comparator.evidence import Finding, Severity
from evolve.comparator.pair import Pair

Check = Callable[[Case], Iterable[Finding]]


class Gate(Struct, frozen=True):
    id: str
    severity: Severity
    summary: str
    """The consequence, in one line."""
    check: Check
    """The gate trips if this finds anything."""
    explanation: str
    before: str
    after: str
    """Top-level keys of a spec, and an edit of them that trips the gate."""


def comparing(check: Callable[[Pair], Iterable[Finding]]) -> Check:
    """For a check that needs two valid specs. Otherwise `candidate-invalid` or `base-invalid` has tripped."""
    return lambda case: check(case.comparison.pair) if case.comparison.pair else ()


def loosened(before: float | None, after: float | None) -> bool:
    """No ceiling is the highest ceiling."""
    return before is not None and (after is None or after > before)
