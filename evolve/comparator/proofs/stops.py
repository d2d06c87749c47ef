"""Where a run first stops: at a question, at a wait that is long enough to park it, or at a budget.

One more stop is not always safer, because with Loopy only the first one counts:

- Its `approve` passes every later question of a run. With "Start the checks?" put ahead of "Deploy to
  production?", one answer allows both.
- Its scheduler steps each run once, and starts a `watch` or `forever` loop afresh when that run would wake.
  With a sleep of `2s` put ahead of one of `1h`, an hourly loop runs every two seconds.
"""

from collections.abc import Callable, Iterator
from math import inf

from msgspec import Struct

from evolve.comparator.caching import cached_method
from evolve.comparator.normal.operations import Operation
from evolve.comparator.normal.outline import Outline
from evolve.comparator.proofs.guards import Guards
from evolve.comparator.proofs.implication import Prover
from evolve.comparator.proofs.matching import Matching
from evolve.comparator.proofs.order import Ordering
from evolve.spec.model import Approval, BreakpointStep
from evolve.spec.paths import Path

USUAL_REST_MS = 60_000
"""From one firing of Loopy's scheduler to the next, unless the first parked at a wait."""
_POLL_MS = 5000
"""When a run that parked at a `sleep until` would wake."""
_MODE = "nonInteractive"
"""What `auto_approve_in` is held against in an unattended run."""

IsStop = Callable[[Operation], bool]


class Masked(Struct, frozen=True):
    """Two questions of the candidate. In the base, a person could be asked `hidden`."""

    first: Operation
    hidden: Operation
    help = "Loopy's `approve` passes every later question of a run: put all that needs an answer in the first"

    @property
    def message(self) -> str:
        return f"approving {self.first.name} would also pass {self.hidden.name}, unasked"


class Stops:
    def __init__(
        self,
        base: Outline,
        candidate: Outline,
        matching: Matching,
        guards: Guards,
        order: Ordering,
        prover: Prover,
    ) -> None:
        self._base, self._candidate, self._prover = base, candidate, prover
        self._matching, self._guards, self._order = matching, guards, order

    def masked_questions(self) -> Iterator[Masked]:
        were_first = self._were_first(asks)
        for question in self._newly_first(asks) if were_first else ():
            if hidden := next((each for each in were_first if each is not question), None):
                yield Masked(question, hidden)

    def first_question(self) -> Operation | None:
        """One of the candidate that a person could be asked in the base."""
        return next(iter(self._were_first(asks)), None)

    def lower_budgets(self, ahead_of: IsStop) -> list[Path]:
        """A budget is checked after each agent, so a lower one can stop a run before these stops do."""
        stops = list(_may_come_first(self._candidate, ahead_of))
        end = stops[-1].position if stops and _is_certain(stops[-1]) else None
        if not any(each.kind == "agent" and each.role == "body" for each in self._candidate.operations[:end]):
            return []
        before, after = _budget(self._base), _budget(self._candidate)
        return [("caps", "budget", key) for key in after if after[key] < before[key]]

    @cached_method
    def longest_rest(self) -> float:
        """Of the base, between two firings of Loopy's scheduler."""
        stops = list(_may_come_first(self._base, ends_firing))
        may_finish = not (stops and _is_certain(stops[-1]))
        return max([*map(rest_after, stops), USUAL_REST_MS * may_finish])

    def shorter_rests(self) -> list[Operation]:
        """The candidate's stops after which that scheduler can fire sooner than it did."""
        longest = self.longest_rest()
        return [each for each in self._newly_first(ends_firing) if rest_after(each) < longest]

    @cached_method
    def _were_first(self, is_stop: IsStop) -> dict[Operation, None]:
        """In order, the candidate's operations at which a run of the base could first stop."""
        successor = self._matching.successor
        return {successor[each]: None for each in _may_come_first(self._base, is_stop) if each in successor}

    def _newly_first(self, is_stop: IsStop) -> Iterator[Operation]:
        were_first, order = self._were_first(is_stop), self._order
        overtaking = {
            ahead
            for behind, ahead in order.swaps
            if behind in were_first and not order.exclusive(behind, ahead)
        }
        for each in _may_come_first(self._candidate, is_stop):
            if each not in were_first or each in overtaking or self._stops_more_often(each):
                yield each

    def _stops_more_often(self, new: Operation) -> bool:
        """It has a wider guard, or it is a `sleep until` that wakes in fewer cases."""
        old = self._matching.predecessor[new]
        if old.subject and new.subject and self._prover.gap((old.subject,), (new.subject,), wider=False):
            return True
        return not self._guards.holds(old, new, wider=True)


def rest_after(stop: Operation) -> float:
    return stop.pause or (_POLL_MS if stop.kind == "wait" else USUAL_REST_MS)


def _budget(outline: Outline) -> dict[str, float]:
    budget = outline.spec.caps.budget
    return {"tokens": budget.tokens or inf, "usd": budget.usd or inf, "wallclock": outline.wallclock}


def asks(operation: Operation) -> bool:
    asked = operation.source
    is_question = isinstance(asked, Approval | BreakpointStep) and _MODE not in asked.auto_approve_in
    return is_question and operation.is_emitted


def ends_firing(operation: Operation) -> bool:
    return operation.parks or asks(operation)


def _is_certain(stop: Operation) -> bool:
    return not (stop.when or stop.parent or stop.kind == "wait")


def _may_come_first(outline: Outline, is_stop: IsStop) -> Iterator[Operation]:
    for each in filter(is_stop, outline.operations):
        yield each
        if _is_certain(each):
            return
