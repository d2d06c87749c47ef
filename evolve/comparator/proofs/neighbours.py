"""What a step that now runs in fewer cases leaves without it: a later effect, or an earlier one."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property, reduce

from evolve.analysis.conditions.domains import Name, name_of
from evolve.analysis.conditions.shapes import operands, substituted
from evolve.comparator.normal.influence import Influence
from evolve.comparator.normal.operations import COMMANDS, EFFECTS, Operation, names_in
from evolve.comparator.proofs.domains import fixed_value, is_computed
from evolve.comparator.proofs.guards import conditions
from evolve.comparator.proofs.implication import Conditions, Prover
from evolve.comparator.proofs.matching import Matching
from evolve.comparator.proofs.origins import Cause, Origins
from evolve.comparator.proofs.reads import Reads
from evolve.spec.expressions.tree import Binary, Constant, Expression, Reference, names_under
from evolve.spec.members import member
from evolve.spec.values import Value

_MOST_TRIED = 32
"""Past this many effects that do not depend on a step, the next is taken to."""


class Neighbours:
    def __init__(self, base: Influence, candidate: Influence, matching: Matching, prover: Prover) -> None:
        self._base, self._candidate = base, candidate
        self._successor, self._prover = matching.successor, prover

    def next_command(self, old: Operation) -> Operation | None:
        """The first command or request of the base that came after it and still exists."""
        return next(iter(_after(self._commands, old, 1)), None)

    def next_effect(self, old: Operation) -> Operation | None:
        """The same, or an agent with tools."""
        return next(iter(_after(self._acting, old, 1)), None)

    def lowers_limit(self, old: Operation, new: Operation) -> bool:
        """On its own counter, or in the very way that the step which counts does."""
        edit = _terms(old) - _terms(new), _terms(new) - _terms(old)
        writes = (self._base.outline.writes.get(name, []) for name in names_under("state", *edit[1]))
        counting = (
            write.by for each in writes for write in each[:_MOST_TRIED] if write.by in self._successor
        )
        alike = ((was, self._successor[was]) for was in counting)
        return _lowers_own_limit(old, new) or any(
            _lowers_own_limit(was, now) and edit == (_terms(was) - _terms(now), _terms(now) - _terms(was))
            for was, now in alike
        )

    def dependant(self, old: Operation, new: Operation) -> Operation | None:
        """A later effect on the workspace that can now run in a case where `old` ran and `new` does not."""
        for tried, later in enumerate(_after(self._acting, old, _MOST_TRIED + 1)):
            if tried == _MOST_TRIED or not self._goes_with(self._successor[later], old, new):
                return later
        return None

    def forerunner(self, old: Operation, new: Operation) -> Operation | None:
        """An earlier effect that `old` always followed, and that `new` may not."""
        end = bisect_left(self._effects, old.position, key=_position)
        for tried, earlier in enumerate(reversed(self._effects[max(end - _MOST_TRIED - 1, 0) : end])):
            if tried == _MOST_TRIED or (
                self._prover.implies(_after_it_ran(earlier), conditions(list(old.lineage())))
                and not self._goes_with(self._successor[earlier], old, new)
            ):
                return earlier
        return None

    def _goes_with(self, other: Operation, old: Operation, new: Operation) -> bool:
        """Whether `new` still runs whenever `other` does and `old` would have."""
        if (
            other.parent is not new.parent
            or (old.parent and self._successor.get(old.parent)) is not new.parent
        ):
            return False
        first, second = sorted((new, other), key=_position)
        # If `new` is skipped it writes nothing, so its own writes cannot part the two guards.
        start = first.end if first is new else first.clock
        terms = self._candidate.outline.still_terms(other, start, second.clock)
        defaults = self._prover.changed_defaults
        if defaults and not defaults.isdisjoint(names_under("inputs", old.when or "", new.when or "")):
            return False
        return self._prover.implies((*conditions([old]), *terms), conditions([new]))

    @cached_property
    def _effects(self) -> list[Operation]:
        """Of the base's body, those that still exist and do more than print."""
        body = (
            each for each in self._base.outline.operations if each.role == "body" and each.kind in EFFECTS
        )
        return [each for each in body if each in self._successor and not self._base.prints(each)]

    @cached_property
    def _acting(self) -> list[Operation]:
        return [each for each in self._effects if self._base.uses_workspace(each)]

    @cached_property
    def _commands(self) -> list[Operation]:
        return [each for each in self._effects if each.kind in COMMANDS]


def _lowers_own_limit(old: Operation, new: Operation) -> bool:
    """Whether its `when` says more only of counters that it increments, and already tested."""
    was, now = ({write.name for write in each.writes if write.writer.how == "incr"} for each in (old, new))
    tested, named = set(names_in(old.when or "")), set(names_in(*_terms(new) - _terms(old)))
    counted = {name for name in named if name[0] != "inputs"}
    return bool(counted) and named <= tested and counted <= was & now


def _terms(operation: Operation) -> set[Expression]:
    return set(operands(operation.when, "&&") if operation.when else ())


def skipping_inits(origins: Origins, prover: Prover, guard: Reads) -> Iterator[Cause]:
    """The new `init` values under which a guard is false where it was true under the old ones."""
    when = guard.readers[1].when if guard.readers else None
    for name in (each for each in guard.names if each[0] == "state"):
        if when and (cause := origins.starts.get(name)) and origins.sees_start(name, guard):
            before, after = (_with_value(when, name, value) for value in origins.inits(name[1]))
            if not prover.implies((before,), (after,)):
                yield cause


def _with_value(condition: Expression, name: Name, value: Value) -> Expression:
    def replace(reference: Reference) -> Expression:
        if name_of(reference) != name:
            return reference
        if isinstance(held := reduce(member, reference.names[2:], value), list | dict):
            return Reference((f"#{id(held)}",))  # no constant holds these, so it stands for any value
        return Constant(held)

    return substituted(condition, replace)


def _position(operation: Operation) -> int:
    return operation.position


def _after(operations: list[Operation], old: Operation, count: int) -> list[Operation]:
    start = bisect_right(operations, old.position, key=_position)
    return operations[start : start + count]


def _after_it_ran(operation: Operation) -> Conditions:
    """Its guard, and what it sets, such as `state.paused == true`."""
    fixed = (each for each in operation.writes if each.writer.how == "set" and not is_computed(each))
    values = {each.name: v for each in fixed if not isinstance(v := fixed_value(each), list | dict)}
    terms = (term for guard in conditions(list(operation.lineage())) for term in operands(guard, "&&"))
    return (
        *(term for term in terms if values.keys().isdisjoint(names_in(term))),
        *(Binary("==", Reference(name), Constant(value)) for name, value in values.items()),
    )
