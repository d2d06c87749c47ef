"""Whether a condition of one spec implies a condition of the other."""

from collections.abc import Sequence
from itertools import chain, combinations, product

from msgspec import Struct

from evolve.analysis.conditions.domains import ANYTHING, Domain, DomainOf, Name
from evolve.analysis.conditions.shapes import operands, substituted
from evolve.analysis.conditions.solver import Answer, Solver
from evolve.analysis.wording import shown
from evolve.comparator.caching import cached_method
from evolve.comparator.normal.outline import Outline
from evolve.comparator.normal.spelling import with_aliases
from evolve.comparator.proofs.domains import domain_between, tests_by_name
from evolve.spec.expressions.tree import Constant, Expression, Reference, names_under
from evolve.spec.members import member
from evolve.spec.paths import Path
from evolve.spec.values import Value, same_json
from evolve.spec.wording import quoted

Conditions = tuple[Expression, ...]
"""All of them hold."""

_MOST_QUESTIONS = 1500
"""The solver bounds the work on hard questions, and this the number of easy ones."""
_MOST_CHANGED_DEFAULTS = 4
_MOST_TESTS = 4
_MOST_VALUES_SHOWN = 8


class Gap(Struct, frozen=True):
    """An implication that fails, or that could not be proved."""

    values: dict[Name, Value] | None = None
    defaults: tuple[str, ...] = ()
    """The inputs that the run leaves to their defaults, which differ."""
    then: dict[Name, Value] = {}
    """Where it takes two states to show: what is different in the second."""

    @property
    def default_paths(self) -> tuple[Path, ...]:
        return tuple(("inputs", name, "default") for name in self.defaults)

    def witness(self, outcome: str, aliases: tuple[str, ...] = ()) -> str | None:
        """`can now finish with `state.errors` = 5`."""
        if self.values is None:
            return None
        facts = [
            f"{quoted('.'.join(with_aliases(name, aliases)))} = {shown(value)}"
            + (f" then {shown(self.then[name])}" if name in self.then else "")
            for name, value in self.values.items()
        ]
        facts[:0] = (f"the default of {quoted(f'inputs.{name}')}" for name in self.defaults)
        if len(facts) > _MOST_VALUES_SHOWN:
            facts[_MOST_VALUES_SHOWN:] = [f"and {len(facts) - _MOST_VALUES_SHOWN} more"]
        return f"{outcome} with {', '.join(facts)}" if facts else f"{outcome} in any state"


class Prover:
    def __init__(self, base: Outline, candidate: Outline) -> None:
        self._base, self._candidate = base, candidate
        self._solver, self._questions = Solver(), _MOST_QUESTIONS
        self._domains: dict[Name, Domain] = {}
        old, new = base.spec.inputs, candidate.spec.inputs
        self.changed_defaults = {
            name for name in old.keys() & new.keys() if not same_json(old[name].default, new[name].default)
        }

    def domain_of(self, name: Name) -> Domain:
        if name not in self._domains:
            self._domains[name] = domain_between(self._base, self._candidate, name)
        return self._domains[name]

    def gap(self, old: Conditions, new: Conditions, *, wider: bool) -> Gap | None:
        """A case where only `new` holds, or with `wider` false only `old`. None if there is none."""
        if old == new and not self.changed_defaults:
            return None
        return self._gap(old, new, wider)

    def implies(self, premises: Conditions, conclusions: Conditions) -> bool:
        """In any one state. False is also "could not tell"."""
        return self._prove(premises, conclusions, (*premises, *conclusions)).impossible

    def refutes(self, premises: Conditions, conclusions: Conditions) -> bool:
        """Whether it has a state in which the premises hold and a conclusion does not."""
        return self._prove(premises, conclusions, ()).values is not None

    def satisfy(self, wanted: Sequence[tuple[Expression, bool]], domain_of: DomainOf) -> Answer:
        self._questions -= 1
        return self._solver.satisfy(wanted, domain_of) if self._questions >= 0 else Answer()

    def trusting(self, written: Conditions) -> DomainOf:
        """The domains, without the type of a name for which these conditions single out other values.

        Nothing enforces a type, and a new variable's is never reviewed. Without this, one proposal could save
        a ratio as an `int`, and the next add `|| (x > 0 && x < 1)` to the exit as if that were never true.
        """
        claimed = (each for each in tests_by_name(written).items() if self._is_claimed(each[0]))
        doubted = {name for name, tests in claimed if self._singles_out(name, tests)}
        return self._widened(doubted) if doubted else self.domain_of

    def _is_claimed(self, name: Name) -> bool:
        return name[0] == "inputs" or self.domain_of(name).unchecked

    def _widened(self, names: set[Name]) -> DomainOf:
        return lambda name: self.domain_of(name) | ANYTHING if name in names else self.domain_of(name)

    @cached_method
    def _singles_out(self, name: Name, tests: Conditions) -> bool:
        """Whether a value of another type can give these tests answers that no value of its own gives."""
        if len(tests) > _MOST_TESTS:
            return True
        for answers in product((True, False), repeat=len(tests)):
            wanted = list(zip(tests, answers, strict=True))
            if (
                self.satisfy(wanted, self.domain_of).values is None
                and not self.satisfy(wanted, self._widened({name})).impossible
            ):
                return True
        return False

    @cached_method
    def _prove(self, premises: Conditions, conclusions: Conditions, written: Conditions) -> Answer:
        given = {term for premise in premises for term in operands(premise, "&&")}
        if all(term in given for each in conclusions for term in operands(each, "&&")):
            return Answer(impossible=True)
        if self._questions <= 0:
            return Answer()
        self._questions -= 1
        answer = self._solver.counterexample(premises, conclusions, self.domain_of)
        if answer.impossible and (domain_of := self.trusting(written)) != self.domain_of:
            return self._solver.counterexample(premises, conclusions, domain_of)
        return answer

    @cached_method
    def _gap(self, old: Conditions, new: Conditions, wider: bool) -> Gap | None:
        shared = self.changed_defaults.intersection(names_under("inputs", *old))
        changed = [name for name in names_under("inputs", *new) if name in shared] if shared else []
        if len(changed) > _MOST_CHANGED_DEFAULTS:
            return Gap(defaults=tuple(changed))
        # A run may give each such input, and then both specs see one value, or leave it to the two defaults.
        for defaults in chain.from_iterable(combinations(changed, n) for n in range(len(changed) + 1)):
            before, after = (
                self._defaulted(old, self._base, defaults),
                self._defaulted(new, self._candidate, defaults),
            )
            premises, conclusions = (after, before) if wider else (before, after)
            answer = self._prove(premises, conclusions, after)
            if not answer.impossible:
                stated = answer.values and {name: v for name, v in answer.values.items() if name[0][0] != "#"}
                return Gap(stated, defaults)
        return None

    def _defaulted(self, conditions: Conditions, side: Outline, names: Sequence[str]) -> Conditions:
        def replace(reference: Reference) -> Expression:
            if reference.root != "inputs" or reference.names[1] not in names:
                return reference
            value = side.spec.inputs[reference.names[1]].default
            for key in reference.names[2:]:
                value = member(value, key)
            if not isinstance(value, list | dict):
                return Constant(value)
            pinned = (f"#{'base' if side is self._base else 'candidate'}.{'.'.join(reference.names)}",)
            self._domains[pinned] = Domain(values=(value,))
            return Reference(pinned)

        return tuple(substituted(each, replace) for each in conditions) if names else conditions
