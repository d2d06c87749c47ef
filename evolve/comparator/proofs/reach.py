"""What no run of a spec can get to before a cap stops it.

It plays the iterations with every value that a variable could hold by then, so it errs towards "can".
"""

from collections.abc import Collection
from math import ceil, inf

from evolve.analysis.conditions.domains import Domain, DomainOf, Name, distinct
from evolve.analysis.conditions.solver import Solver
from evolve.comparator.normal.operations import Write, names_in
from evolve.comparator.normal.outline import Outline
from evolve.comparator.normal.spelling import milliseconds
from evolve.comparator.proofs.domains import fixed_value, is_computed
from evolve.spec.expressions.tree import Binary, Constant, Expression, Reference
from evolve.spec.values import Value, is_number

_MOST_QUESTIONS = 100
_MOST_VALUES = 32


def most_iterations(outline: Outline) -> int:
    """By the cap itself, by the sleeps that fit in the wallclock, and by a fingerprint that never moves."""
    caps, most = outline.spec.caps, outline.spec.caps.max_iterations
    if caps.budget.wallclock:
        sleeps = (
            each for each in outline.operations if each.kind == "sleep" and not (each.when or each.parent)
        )
        if pause := sum(milliseconds(str(each.settings)) for each in sleeps):
            most = min(most, ceil(milliseconds(caps.budget.wallclock) / pause))
    if caps.no_progress and outline.fingerprint:
        names = names_in(outline.fingerprint)
        if not any(
            name == ("iteration",) or (name[0] == "state" and name[-1] in outline.writes) for name in names
        ):
            most = min(most, caps.no_progress.max_repeats + 1)
    return most


class Reach:
    def __init__(self, outline: Outline, domain_of: DomainOf, doubted: Collection[Expression]) -> None:
        """A condition on saved values alone is taken to be possible, unless it is `doubted`."""
        self._outline, self._declared, self._doubted = outline, domain_of, doubted
        self._solver, self._questions = Solver(), _MOST_QUESTIONS
        self._values: dict[str, tuple[Value, ...]] = {
            name: (v.init,) for name, v in outline.variables.items()
        }
        """What each variable can hold so far. One that is not here can hold anything."""
        self._increments: dict[str, float] = {}
        self.iterations = most_iterations(outline)
        self.blocked = dict.fromkeys(each for each in outline.operations if each.role == "body")
        # Each round plays an iteration. After one that opens no step, so would all the rest.
        for played in range(self.iterations):
            if not self._play(self.iterations - played):
                break
        self._questions = 1
        self.finishes = self._is_possible(outline.until, self.iterations)

    def _play(self, rounds_left: int) -> bool:
        before = len(self.blocked)
        for each in list(self.blocked):
            if each.parent not in self.blocked and (
                not each.when or self._is_possible(each.when, self.iterations - 1)
            ):
                del self.blocked[each]
                for write in each.writes:
                    self._write(write, inf if each.parent else rounds_left)
        return 0 < len(self.blocked) < before

    def _write(self, write: Write, times: float) -> None:
        variable, how = write.variable, write.writer.how
        values = self._values.pop(variable, None)
        if values is None or how in ("save", "append") or is_computed(write) or len(values) > _MOST_VALUES:
            return
        if how == "incr":
            self._increments[variable] = self._increments.get(variable, 0) + times
        else:
            values = distinct((*values, fixed_value(write)))
        if variable not in self._increments or all(map(is_number, values)):
            self._values[variable] = values

    def _is_possible(self, condition: Expression, last_iteration: int) -> bool:
        names = names_in(condition)
        known = [
            name
            for name in names
            if name == ("iteration",) or (name[0] == "state" and name[-1] in self._values)
        ]
        if condition not in self._doubted:
            if not known or self._questions <= 0:
                return True
            self._questions -= 1
        bounds = [bound for name in known for bound in self._bounds(name, last_iteration)]
        return not self._solver.satisfy(
            [(each, True) for each in (condition, *bounds)], self._domain_of
        ).impossible

    def _bounds(self, name: Name, last_iteration: int) -> list[Expression]:
        if name == ("iteration",):
            low, high = 0, float(last_iteration)
        elif name[1] in self._increments:
            low, high = min(self._values[name[1]]), max(self._values[name[1]]) + self._increments[name[1]]
        else:
            return []
        above = Binary(">=", Reference(name), Constant(low))
        return [above] if high == inf else [above, Binary("<=", Reference(name), Constant(high))]

    def _domain_of(self, name: Name) -> Domain:
        if name[0] == "state" and name[-1] in self._values and name[-1] not in self._increments:
            return Domain(values=self._values[name[-1]])
        return self._declared(name)
