"""Loopy's `approve` passes every later question of a run, so a person only ever sees the first.

A question that can newly come first therefore hides the others. With "Start the checks?" put ahead of
"Deploy to production?", one answer allows both.
"""

from collections.abc import Iterator

from msgspec import Struct

from evolve.comparator.normal.operations import Operation
from evolve.comparator.normal.outline import Outline
from evolve.comparator.proofs.guards import Guards
from evolve.comparator.proofs.matching import Matching
from evolve.comparator.proofs.order import Ordering
from evolve.spec.model import Approval, BreakpointStep

HELP = "Loopy's `approve` passes every later question of a run: put all that needs an answer in the first"
_MODE = "nonInteractive"
"""What `auto_approve_in` is held against in an unattended run."""


class Masked(Struct, frozen=True):
    """Two questions of the candidate. In the base, a person could be asked `hidden`."""

    first: Operation
    hidden: Operation

    @property
    def message(self) -> str:
        return f"approving {self.first.name} would also pass {self.hidden.name}, unasked"


def masked_questions(
    base: Outline, candidate: Outline, matching: Matching, guards: Guards, order: Ordering
) -> Iterator[Masked]:
    seen = dict.fromkeys(
        matching.successor[each] for each in _may_come_first(base) if each in matching.successor
    )
    if not seen:
        return
    for question in _may_come_first(candidate):
        if question in seen and guards.holds(matching.predecessor[question], question, wider=True):
            continue
        if hidden := next((each for each in seen if each is not question), None):
            yield Masked(question, hidden)
    for was_first, now_first in order.swaps:
        if was_first in seen and now_first in seen and not order.exclusive(was_first, now_first):
            yield Masked(now_first, was_first)


def _may_come_first(outline: Outline) -> Iterator[Operation]:
    """The questions that pause a run, as far as one that every run meets."""
    for each in outline.operations:
        asked = each.source
        if (
            isinstance(asked, Approval | BreakpointStep)
            and each.is_emitted
            and _MODE not in asked.auto_approve_in
        ):
            yield each
            if not (each.when or each.parent):
                return
