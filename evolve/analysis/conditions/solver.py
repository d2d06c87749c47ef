"""Can these conditions hold together? Answers with values that show it, with a proof, or with neither."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import product

from msgspec import Struct

from evolve.analysis.conditions.allowance import Allowance, Exhausted
from evolve.analysis.conditions.atoms import Abstraction, examine
from evolve.analysis.conditions.domains import Domain, DomainOf, Name, name_of, of_reference
from evolve.analysis.conditions.samples import Oddness, choose_samples
from evolve.analysis.conditions.search import Formula, Relation, joined, positions, search
from evolve.analysis.conditions.shapes import all_of, is_boolean, normalised, operands, substituted
from evolve.analysis.conditions.witnesses import assembled, scope_of
from evolve.analysis.running.limits import is_bulky
from evolve.spec.expressions.evaluator import compile_expression
from evolve.spec.expressions.tree import Binary, Constant, Expression, Reference, Unary, nodes, references
from evolve.spec.members import member
from evolve.spec.values import UNDEFINED, Value, truthy

STEPS_A_QUESTION = 60_000
STEPS_IN_ALL = 600_000
_STEPS_FOR_WITNESSES = 60_000
_STEPS_A_NODE = 2
_MOST_MEMBERS = 32
_MOST_REMEMBERED_VALUES = 256


class Answer(Struct, frozen=True):
    """With no values and no proof, the answer is "could not tell"."""

    values: dict[Name, Value] | None = None
    impossible: bool = False


class Solver:
    """Its questions share one count of steps, so that many hard ones cannot add up."""

    def __init__(self) -> None:
        self._steps = STEPS_IN_ALL
        self._witness_steps = _STEPS_FOR_WITNESSES
        """Apart, so that the search for a plainer witness never costs a proof."""

    def satisfy(self, wanted: Sequence[tuple[Expression, bool]], domain_of: DomainOf) -> Answer:
        """Values under which each expression is true or false, as wanted."""
        conditions = tuple([expression if truth else Unary("!", expression) for expression, truth in wanted])
        read = references(*conditions)
        if self._steps < 0 or any(len(reference.names) > _MOST_MEMBERS for reference in read):
            return Answer()
        domains = {name: domain_of(name) for name in dict.fromkeys(map(name_of, read))}
        values = [value for domain in domains.values() for value in domain.values]
        question = conditions, tuple(domains.items()), self._witness_steps > 0
        # A list or a mapping is equal only to itself, and what is long is not worth keeping.
        if len(values) > _MOST_REMEMBERED_VALUES or any(map(is_bulky, values)):
            answer, steps, witness_steps = _solve(*question)
        else:
            answer, steps, witness_steps = _remembered(*question, repr(values))
        self._steps -= steps
        self._witness_steps -= witness_steps
        return answer

    def counterexample(
        self, premises: Sequence[Expression], conclusions: Sequence[Expression], domain_of: DomainOf
    ) -> Answer:
        """Values under which the premises hold and a conclusion does not. `impossible` is implication."""
        given = {part for premise in premises for part in operands(premise, "&&")}
        unproved = [part for whole in conclusions for part in operands(whole, "&&") if part not in given]
        if not unproved:
            return Answer(impossible=True)
        return self.satisfy(
            [(all_of(unproved), False), *((premise, True) for premise in premises)], domain_of
        )


def _solve(
    conditions: tuple[Expression, ...],
    domains: tuple[tuple[Name, Domain], ...],
    plain_witness: bool,
    _key: str = "",
) -> tuple[Answer, int, int]:
    """The answer, the steps that it took, and those that it took to make the witness plain."""
    domain_of = dict(domains).__getitem__
    allowance = Allowance(2 * STEPS_A_QUESTION)
    for_witnesses = Allowance(_STEPS_FOR_WITNESSES if plain_witness else 0)

    def attempt(goals: list[Expression], domain_of: DomainOf) -> tuple[dict[Reference, Value] | None, bool]:
        """A sample for each dotted name that meets the goals, or None; and whether None is a proof."""
        try:
            question = _Question(goals, domain_of, Allowance(STEPS_A_QUESTION, allowance))
            chosen = question.choose(for_witnesses)
        except Exhausted:
            return None, False
        return chosen, chosen is None and question.complete

    def confirms(values: dict[Name, Value]) -> bool:
        scope = scope_of(values)
        return all(truthy(compile_expression(condition)(scope)) for condition in conditions)

    goals = [normalised(condition, domain_of) for condition in conditions]
    goals += _facts_about_members(goals)
    chosen, impossible = attempt(goals, domain_of)
    if chosen is None and not impossible:
        abstraction = Abstraction(domain_of)
        simpler = [abstraction.of(goal) for goal in goals]
        _, impossible = attempt([*simpler, *abstraction.facts()], abstraction.domain_of)
    values = None if chosen is None else next(filter(confirms, assembled(chosen, domain_of)), None)
    return Answer(values, impossible), allowance.spent, for_witnesses.spent


_remembered = lru_cache(maxsize=64)(_solve)
"""A server meets the same guards in each proposal for a loop. Their steps count again each time, so no answer
depends on what is remembered. `_key` spells the domains' values, since Python takes 1 for true.
"""


def _facts_about_members(goals: list[Expression]) -> Iterator[Expression]:
    """Samples for a name and its members are chosen apart, so this ties them: a false value has no members.

    It is what lets `state.report.count > 0` imply `state.report`.
    """
    found = dict.fromkeys(references(*goals))
    for reference in found:
        for end in range(len(name_of(reference)), len(reference.names)):
            owner, key = Reference(reference.names[:end]), reference.names[end]
            if owner not in found:
                continue
            nothing: Value = UNDEFINED
            fact = Binary("||", owner, Binary("==", reference, Constant(nothing)))
            if member("", key) is member(0, key) is UNDEFINED:
                yield fact
            elif reference.names[end:] == ("length",):  # which empty text has
                yield Binary("||", fact, Binary("==", reference, Constant(0.0)))


class _Question:
    def __init__(self, goals: list[Expression], domain_of: DomainOf, allowance: Allowance) -> None:
        self._allowance = allowance
        allowance.spend(_STEPS_A_NODE * sum(1 for goal in goals for _ in nodes(goal)))
        self._numbers = {unknown: number for number, unknown in enumerate(references(*goals))}
        self._tests: dict[Expression, Callable[[tuple[int, ...]], bool]] = {}
        self._formula = joined(True, [self._read(goal, True) for goal in goals])
        domains = {unknown: of_reference(unknown, domain_of) for unknown in self._numbers}
        atoms = [examine(test, domain_of) for test in self._tests]
        self._samples = choose_samples(atoms, domains, allowance)
        self.complete = all(
            atom.exact or not any(domains[unknown].kinds for unknown in atom.unknowns) for atom in atoms
        )

    def choose(self, for_witnesses: Allowance) -> dict[Reference, Value] | None:
        samples = {self._numbers[unknown]: each for unknown, each in self._samples.items()}
        masks = {number: (1 << len(each.values)) - 1 for number, each in samples.items()}
        if (found := search(self._formula, masks, self._allowance)) is None:
            return None
        # Rules out odd values for one unknown after another, the oddest first, while a choice remains.
        with suppress(Exhausted):
            for level, number in product((Oddness.MISTYPED, Oddness.NEGATIVE, Oddness.MISSING), samples):
                plainer = masks[number] & samples[number].plainer_than(level)
                if found[number] & plainer:
                    masks[number] = plainer
                elif plainer and (better := search(self._formula, masks | {number: plainer}, for_witnesses)):
                    masks[number], found = plainer, better
        return {
            unknown: samples[number].values[next(positions(found[number]))]
            for unknown, number in self._numbers.items()
        }

    def _read(self, condition: Expression, wanted: bool) -> Formula:
        self._allowance.spend()
        match condition:
            case Unary("!", operand):
                return self._read(operand, not wanted)
            case Binary("&&" | "||" as operator):
                parts = [self._read(part, wanted) for part in operands(condition, operator)]
                return joined((operator == "&&") == wanted, parts)
            case Binary("==", left, right) if is_boolean(left) and is_boolean(right):
                cases = (
                    [self._read(left, truth), self._read(right, truth == wanted)] for truth in (True, False)
                )
                return joined(False, [joined(True, case) for case in cases])
        if not (unknowns := references(condition)):
            return truthy(compile_expression(condition)({})) == wanted
        if condition not in self._tests:
            self._tests[condition] = self._test(condition, unknowns)
        return Relation(tuple(self._numbers[unknown] for unknown in unknowns), self._tests[condition], wanted)

    def _test(self, test: Expression, unknowns: tuple[Reference, ...]) -> Callable[[tuple[int, ...]], bool]:
        # Each dotted name becomes a root, so that the evaluator takes its sample as it is.
        roots = {unknown: str(position) for position, unknown in enumerate(unknowns)}
        evaluate = compile_expression(substituted(test, lambda unknown: Reference((roots[unknown],))))

        def holds(choice: tuple[int, ...]) -> bool:
            picks = zip(roots.items(), choice, strict=True)
            return truthy(
                evaluate({root: self._samples[unknown].values[at] for (unknown, root), at in picks})
            )

        return holds
