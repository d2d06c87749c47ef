"""What no run of a spec can get to before a cap stops it.

It plays the iterations with every value that a variable could hold by then, so it errs towards "can".
"""

from collections.abc import Collection
from math import ceil, inf

from evolve.analysis.conditions.domains import Domain, DomainOf, Name, distinct, names_in
from evolve.analysis.conditions.shapes import normalised, operands
from evolve.analysis.conditions.solver import Solver
from evolve.comparator.normal.operations import Operation, Write
from evolve.comparator.normal.outline import Outline
from evolve.comparator.proofs.domains import fixed_value, is_computed
from evolve.spec.expressions.tree import Binary, Constant, Expression, Reference, names_under
from evolve.spec.values import Value, is_number, to_number

_ITERATION = ("iteration",)
_MOST_QUESTIONS = 200
_MOST_VALUES = 32


def most_iterations(outline: Outline) -> int:
    """By the cap itself, by the sleeps that fit in the wallclock, and by a fingerprint that never moves."""
    caps, most = outline.spec.caps, outline.spec.caps.max_iterations
    most = _within_wallclock(outline, most, _unguarded_sleeps(outline), position=0)
    if caps.no_progress and outline.fingerprint:
        variables = names_under("state", outline.fingerprint)
        if _ITERATION not in names_in(outline.fingerprint) and outline.writes.keys().isdisjoint(variables):
            most = min(most, caps.no_progress.max_repeats + 1)
    return most


def _unguarded_sleeps(outline: Outline) -> list[Operation]:
    return [each for each in outline.operations if each.pause and not (each.when or each.parent)]


def _within_wallclock(outline: Outline, iterations: int, sleeps: list[Operation], position: float) -> int:
    """How many of these iterations get as far as this position, if each of them takes these sleeps."""
    if not sleeps or outline.wallclock == inf:
        return iterations
    before = sum(each.pause for each in sleeps if each.position < position and each.parks)
    return max(0, min(iterations, ceil((outline.wallclock - before) / sum(each.pause for each in sleeps))))


class Reach:
    def __init__(
        self,
        outline: Outline,
        domain_of: DomainOf,
        edited: Collection[Expression],
        iterations: int | None = None,
    ) -> None:
        """To save work, a condition that reads only saved values is taken to be possible unless `edited`."""
        self._outline, self._declared, self._edited = outline, domain_of, edited
        self._solver, self._questions = Solver(), {True: _MOST_QUESTIONS, False: _MOST_QUESTIONS}
        """How many are left, for edited conditions and for others."""
        self._values: dict[Name, tuple[Value, ...]] = {
            ("state", name): (each.init,) for name, each in outline.variables.items()
        }
        """What each variable can be set to so far. One that is not here can hold anything."""
        self._increments: dict[Name, float] = {}
        self._limits: dict[Name, float] = {}
        """The highest that the steps which increment a counter let it get."""
        self.iterations = most_iterations(outline) if iterations is None else iterations
        self.blocked = dict.fromkeys(each for each in outline.operations if each.role == "body")
        # Each round plays an iteration. After one that opens no step, so would all the rest.
        for played in range(self.iterations):
            if not self._play(self.iterations - played):
                break
        self._questions = {True: 1, False: 1}
        # The exit never sees the state of a last iteration that the budget ends in its sleep.
        whole = _within_wallclock(outline, self.iterations, _unguarded_sleeps(outline), position=inf)
        self.finishes: bool = (
            Reach(outline, domain_of, edited, whole).finishes
            if whole < self.iterations
            else self._is_possible(outline.until, self.iterations)
        )

    def _play(self, rounds_left: int) -> bool:
        before = len(self.blocked)
        for each in list(self.blocked):
            if each.parent in self.blocked:
                continue
            if each.when and not self._is_possible(each.when, self.iterations - 1):
                continue
            if not (runs := self._most_runs(each, rounds_left)):
                continue
            del self.blocked[each]
            for write in each.writes:
                self._write(write, inf if each.parent else runs)
        return 0 < len(self.blocked) < before

    def _most_runs(self, operation: Operation, rounds_left: int) -> int:
        sleeps = self._outline.sleeps_with(operation) if self._outline.wallclock < inf else []
        return _within_wallclock(self._outline, rounds_left, sleeps, operation.position)

    def _write(self, write: Write, times: float) -> None:
        name, how = write.name, write.writer.how
        values = self._values.pop(name, None)
        if values is None or how in ("save", "append") or is_computed(write) or len(values) > _MOST_VALUES:
            return
        if how == "incr":
            self._increments[name] = self._increments.get(name, 0) + times
            self._limits[name] = max(self._limits.get(name, -inf), self._own_limit(write))
        else:
            values = distinct((*values, fixed_value(write)))
        if name not in self._increments or all(is_number(each) and each % 1 == 0 for each in values):
            self._values[name] = values

    def _own_limit(self, write: Write) -> float:
        """A step that runs while `tries < 3` takes the counter to 3 at most."""
        limits = [inf]
        for term in operands(normalised(write.by.when, self._declared), "&&") if write.by.when else ():
            match term:
                case Binary("<" | "<=" as operator, Reference(write.name), Constant(limit)) if is_number(
                    limit
                ):
                    limits.append(to_number(limit) + 1 if operator == "<=" else -(-to_number(limit) // 1))
        return min(limits)

    def _is_possible(self, condition: Expression, last_iteration: int) -> bool:
        known = [name for name in names_in(condition) if name == _ITERATION or name in self._values]
        is_edited = condition in self._edited
        if not (is_edited or known) or not self._questions[is_edited]:
            return True
        self._questions[is_edited] -= 1
        bounds = [bound for name in known for bound in self._bounds(name, last_iteration)]
        wanted = [(each, True) for each in (condition, *bounds)]
        return not self._solver.satisfy(wanted, self._domain_of).impossible

    def _bounds(self, name: Name, last_iteration: int) -> list[Expression]:
        if name == _ITERATION:
            low, high = 0, float(last_iteration)
        elif name in self._increments:
            low, start = min(self._values[name]), max(self._values[name])
            high = min(start + self._increments[name], max(start, self._limits[name]))
        else:
            return []
        above = Binary(">=", Reference(name), Constant(low))
        return [above] if high == inf else [above, Binary("<=", Reference(name), Constant(high))]

    def _domain_of(self, name: Name) -> Domain:
        is_listed = name in self._values and name not in self._increments
        return Domain(values=self._values[name]) if is_listed else self._declared(name)
