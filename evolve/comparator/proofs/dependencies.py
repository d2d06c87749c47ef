"""What a step that is gone, or runs in fewer cases, leaves without it: a later effect, or an earlier one."""

from bisect import bisect_left, bisect_right
from functools import cached_property
from itertools import takewhile

from evolve.analysis.conditions.domains import names_in
from evolve.comparator.normal.influence import Influence
from evolve.comparator.normal.operations import COMMANDS, EFFECTS, Operation, Write, conditions
from evolve.comparator.proofs.constants import with_value
from evolve.comparator.proofs.domains import fixed_value, is_computed
from evolve.comparator.proofs.implication import Conditions, Prover
from evolve.comparator.proofs.matching import Matching
from evolve.spec.expressions.tree import Binary, Constant, Expression, Reference, names_under
from evolve.spec.values import UNDEFINED, Value

_MOST_TRIED = 32
_MOST_TRIED_IN_ALL = 20_000
"""Past this many effects that do not depend on a step, or on any step, the next is taken to."""
_PAST_ANY_LIMIT = 10**9


class Dependencies:
    def __init__(self, base: Influence, candidate: Influence, matching: Matching, prover: Prover) -> None:
        self._base, self._candidate = base, candidate
        self._successor, self._predecessor = matching.successor, matching.predecessor
        self._prover, self._tries_left = prover, _MOST_TRIED_IN_ALL

    def next_command(self, old: Operation) -> Operation | None:
        """The first command or request of the base that came after it and still exists."""
        return next(iter(_after(self._commands, old, 1)), None)

    def next_effect(self, old: Operation) -> Operation | None:
        """Like `next_command`, but an agent with tools counts too."""
        return next(iter(_after(self._acting, old, 1)), None)

    def lowers_limit(self, old: Operation, new: Operation) -> bool:
        """Whether the only change is a stricter test of a counter, as from `tries < 5` to `tries < 3`.

        The step increments that counter itself, or changes its guard exactly as the step that does.
        """
        if not _same_reduce_guards(old, new):
            return False
        added = self._new_terms(old, new)
        writes = (self._base.outline.writes.get(name, []) for name in names_under("state", *added))
        counting = (write.by for each in writes for write in each[:_MOST_TRIED])
        alike = ((was, now) for was in counting if (now := self._successor.get(was)))
        return any(
            _tests_own_counter(was, now, added)
            and self._new_terms(was, now) == added
            and self._only_ends_sooner(was, now)
            for was, now in alike
        ) and set(names_in(*added)) <= set(names_in(old.when or ""))

    def _only_ends_sooner(self, old: Operation, new: Operation) -> bool:
        """Whether its counter did limit it, and it still runs the first time and wherever it had no limit.

        Otherwise one proposal could give a backup `when: state.runs >= 0`, and the next lower it to `< 1`.
        """
        counter = next(write for write in new.writes if write.writer.how == "incr")
        start = self._candidate.outline.variables[counter.variable].init

        def at(step: Operation, *counts: Value) -> Conditions:
            return tuple(with_value(term, counter.name, count) for term in step.terms for count in counts)

        # An input can be higher than any count, but no comparison with it holds for undefined.
        unlimited = at(old, _PAST_ANY_LIMIT, UNDEFINED)
        return (
            self._prover.refutes(tuple(old.terms), at(old, _PAST_ANY_LIMIT))
            and self._prover.implies(at(old, start), at(new, start))
            and self._prover.implies(unlimited, at(new, _PAST_ANY_LIMIT))
        )

    def may_be_needed(self, old: Operation, new: Operation) -> bool:
        """Any command or request that now runs in fewer cases could be a pager or a rollback."""
        return old.kind in COMMANDS and not self.limits_own_runs(old, new)

    def limits_own_runs(self, old: Operation, new: Operation) -> bool:
        """Whether it only gains a limit on how often it runs, and so still runs once."""
        added, writes = self._new_terms(old, new), self._candidate.outline.writes
        own = {w.name for w in new.writes if w.writer.how == "incr" and len(writes[w.variable]) == 1}
        return bool(added and _same_reduce_guards(old, new) and own.issuperset(names_in(*added)))

    def stops_sooner(self, write: Write) -> bool:
        """Whether this write of the candidate is an `incr` by a step that lowered its limit."""
        return write.writer.how == "incr" and self.lowers_limit(self._predecessor[write.by], write.by)

    def _new_terms(self, old: Operation, new: Operation) -> set[Expression]:
        defaults, kept = self._prover.changed_defaults, set(old.terms)
        return {t for t in new.terms if t not in kept or not defaults.isdisjoint(names_under("inputs", t))}

    def left_without(self, old: Operation, new: Operation) -> Operation | None:
        """A later effect on the workspace that can now run in a case where `old` ran and `new` does not."""
        # In a reduce, each step also comes before every step of the next item.
        *_, outermost = old.lineage()
        others = [each for each in _after(self._acting, outermost, _MOST_TRIED + 2) if each is not old]
        for tried, other in enumerate(others):
            if self._gives_up(tried) or not self._goes_with(self._successor[other], old, new):
                return other
        return None

    def always_followed(self, old: Operation, new: Operation) -> Operation | None:
        """An earlier effect that `old` always followed, and that `new` may not."""
        end = bisect_left(self._effects, old.position, key=_position)
        for tried, earlier in enumerate(reversed(self._effects[max(end - _MOST_TRIED - 1, 0) : end])):
            if self._gives_up(tried) or (
                not self._prover.refutes(_after_it_ran(earlier), old.guards)
                and not self._goes_with(self._successor[earlier], old, new)
            ):
                return earlier
        return None

    def _gives_up(self, tried: int) -> bool:
        self._tries_left -= 1
        return tried == _MOST_TRIED or self._tries_left < 0

    def _goes_with(self, other: Operation, old: Operation, new: Operation) -> bool:
        """Whether `new` still runs whenever `other` does and `old` would have."""
        # Each is judged by itself and the reduces around it, up to the first reduce that holds both.
        around = set(other.lineage())
        news = list(takewhile(lambda each: each not in around, new.lineage()))
        olds, beside = list(old.lineage())[: len(news)], news[-1]
        sibling = next(each for each in other.lineage() if each.parent is beside.parent)
        # If `new` is skipped it writes nothing, so its own writes cannot part the two guards.
        span = (new.end if new is beside else beside.clock), sibling.clock
        if sibling.position < beside.position:
            span = sibling.clock, new.clock if new is beside else beside.end
        terms = self._candidate.outline.still_terms(sibling, *span)
        if not self._prover.changed_defaults.isdisjoint(names_under("inputs", *conditions([*olds, *news]))):
            return False
        return self._prover.implies((*conditions(olds), *terms), conditions(news))

    @cached_property
    def _effects(self) -> list[Operation]:
        """Of the base's body, those that still exist and do more than print."""
        effects = (each for each in self._base.outline.operations if each.kind in EFFECTS)
        kept = (each for each in effects if each.role == "body" and each in self._successor)
        return [each for each in kept if not self._base.prints(each)]

    @cached_property
    def _acting(self) -> list[Operation]:
        return [each for each in self._effects if self._base.uses_workspace(each)]

    @cached_property
    def _commands(self) -> list[Operation]:
        return [each for each in self._acting if each.kind in COMMANDS]


def _tests_own_counter(old: Operation, new: Operation, terms: set[Expression]) -> bool:
    """Whether each term tests a counter that the step increments and already tested, against nothing else."""
    was, now = ({write.name for write in each.writes if write.writer.how == "incr"} for each in (old, new))
    counters = was & now & set(names_in(old.when or ""))
    tested = ({name for name in names_in(term) if name[0] != "inputs"} for term in terms)
    return all(names and names <= counters for names in tested)


def _same_reduce_guards(old: Operation, new: Operation) -> bool:
    return (old.parent.guards if old.parent else ()) == (new.parent.guards if new.parent else ())


def _position(operation: Operation) -> int:
    return operation.position


def _after(operations: list[Operation], old: Operation, count: int) -> list[Operation]:
    start = bisect_right(operations, old.position, key=_position)
    return operations[start : start + count]


def _after_it_ran(operation: Operation) -> Conditions:
    """Its guard, and what it sets, such as `state.paused == true`."""
    fixed = (each for each in operation.writes if each.writer.how == "set" and not is_computed(each))
    values = {each.name: v for each in fixed if not isinstance(v := fixed_value(each), list | dict)}
    terms = (term for level in reversed([*operation.lineage()]) for term in level.terms)
    return (
        *(term for term in terms if values.keys().isdisjoint(names_in(term))),
        *(Binary("==", Reference(name), Constant(value)) for name, value in values.items()),
    )
