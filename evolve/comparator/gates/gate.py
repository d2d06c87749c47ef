"""A gate is a value, declared once. The command line, the API and docs/gates.md all show it."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from msgspec import Struct

from evolve.comparator.comparison import Comparison
from evolve.comparator.evidence import Finding, Severity
from evolve.comparator.objections import Objection

if TYPE_CHECKING:
    from evolve.comparator.pair import Pair

Check = Callable[[Comparison], Iterable[Objection | Finding]]
"""An objection names a change. A finding is about a file or a run, and so accounts for none."""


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


def comparing(check: Callable[["Pair"], Iterable[Objection]]) -> Check:
    """For a check that needs two valid specs. Otherwise `candidate-invalid` or `base-invalid` has tripped."""
    return lambda comparison: check(comparison.pair) if comparison.pair else ()
