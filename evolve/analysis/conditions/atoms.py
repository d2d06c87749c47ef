"""The smallest tests in a condition: which constants matter to each, and whether those are enough."""

from collections.abc import Iterator
from itertools import pairwise, permutations
from math import ceil, floor, isfinite
from operator import le

from msgspec import Struct

from evolve.analysis.conditions.domains import BOOLEAN, NUMERIC, WHOLE, Domain, DomainOf, of_reference
from evolve.analysis.conditions.shapes import ORDERINGS, is_boolean, of_term
from evolve.spec.expressions.evaluator import compile_expression
from evolve.spec.expressions.tree import Binary, Constant, Expression, Reference, Unary, nodes, references
from evolve.spec.values import Value, is_number, to_number

# Past this, whole numbers no longer have a neighbour on each side.
_LARGEST_EXACT = 2**52
_RELATION = Domain(values=(-1, 0, 1, float("nan")))


class Atom(Struct, frozen=True):
    unknowns: tuple[Reference, ...]
    named: tuple[Value, ...] = ()
    """The constants that an unknown may equal."""
    thresholds: tuple[float, ...] = ()
    """The numbers at which the answer may turn."""
    exact: bool = False
    """Whether samples around those constants show every outcome, so that finding none is a proof."""


def examine(test: Expression, domain_of: DomainOf) -> Atom:
    """`test` is normalised, and is no `&&`, `||` or `!`."""
    unknowns = references(test)
    match test:
        case Reference():
            return Atom(unknowns, exact=True)
        case Binary("==" | "<" | "<=" as operator, Reference(), Reference()):
            domains = (of_reference(unknown, domain_of) for unknown in unknowns)
            return Atom(unknowns, exact=operator == "==" or all(each.within(NUMERIC) for each in domains))
        case Binary("==" | "<" | "<=" as operator, term, Constant(value)) | Binary(
            "<" | "<=" as operator, Constant(value), term
        ) if len(unknowns) == 1:
            if isinstance(term, Reference):
                return _against_constant(term, operator, value, of_reference(term, domain_of))
            if is_number(value) and _is_monotone(term):
                return _solved(term, unknowns[0], to_number(value), of_reference(unknowns[0], domain_of))
    constants = [node.value for node in nodes(test) if isinstance(node, Constant)]
    numbers = [to_number(constant) for constant in constants if is_number(constant)]
    for a, b in permutations(numbers[:3], 2):  # likely witnesses for one step of arithmetic
        numbers += (a + b, a - b, a * b)
    return Atom(unknowns, tuple(constants), tuple(filter(_is_exact, dict.fromkeys(numbers))))


def _against_constant(unknown: Reference, operator: str, value: Value, domain: Domain) -> Atom:
    if operator == "==" and not is_number(value):
        return Atom((unknown,), (value,), exact=True)
    number = to_number(value)
    by_spelling = isinstance(value, str) and not domain.kinds <= NUMERIC
    as_list = operator != "==" and "list" in domain.kinds and "string" not in domain.kinds
    exact = not (by_spelling or as_list) and (_is_exact(number) or number != number)
    named = (value,) if operator == "==" or by_spelling else ()
    return Atom((unknown,), named, (number,) if _is_exact(number) else (), exact)


def _is_exact(number: float) -> bool:
    return abs(number) < _LARGEST_EXACT


def _is_monotone(term: Expression) -> bool:
    match term:
        case Unary("-", inner):
            return _is_monotone(inner)
        case Binary("+" | "-" | "*" | "/", inner, Constant(value)) | Binary(
            "-" | "+", Constant(value), inner
        ):
            return is_number(value) and _is_monotone(inner)
    return isinstance(term, Reference)


def _solved(term: Expression, unknown: Reference, limit: float, domain: Domain) -> Atom:
    """For `x * 2 + 1 < limit`: the x at which the answer turns."""
    evaluate = compile_expression(term)

    def above_limit(x: float) -> float:
        scope: Value = x
        for name in reversed(unknown.names):
            scope = {name: scope}
        return to_number(evaluate(scope)) - limit

    slope = above_limit(1) - above_limit(0)
    if not slope or not isfinite(slope) or not _is_exact(turn := -above_limit(0) / slope):
        return Atom((unknown,))
    # Rounding can move the turn, so look whether it is really there.
    brackets = above_limit(floor(turn) - 1) * above_limit(ceil(turn) + 1) < 0
    return Atom((unknown,), (), (turn,), brackets and domain.within(WHOLE))


class Abstraction:
    """Replaces each term that samples cannot settle, such as `a * b`, by a new unknown.

    The new unknown can take every value of the term, and more. So if the simpler conditions cannot hold,
    nor can the real ones: that proves `a * b < 3` implies `a * b < 5`. If they can hold, nothing follows.
    """

    def __init__(self, domain_of: DomainOf) -> None:
        self._known = domain_of
        self._names: dict[Expression, Reference] = {}
        self._domains: dict[tuple[str, ...], Domain] = {}
        self._by_leeway: dict[tuple[Expression, Expression], dict[tuple[float, ...], Expression]] = {}

    def domain_of(self, name: tuple[str, ...]) -> Domain:
        return self._domains.get(name) or self._known(name)

    def of(self, condition: Expression) -> Expression:
        match condition:
            case Unary("!", operand):
                return Unary("!", self.of(operand))
            case Binary("&&" | "||" as operator, left, right):
                return Binary(operator, self.of(left), self.of(right))
            case Binary("==", left, right) if is_boolean(left) and is_boolean(right):
                return Binary("==", Unary("!", self.of(left)), Unary("!", self.of(right)))
        exact = isinstance(condition, Constant) or examine(condition, self._known).exact
        simpler = condition if exact else self._of_test(condition)
        if isinstance(condition, Binary) and condition.operator in ORDERINGS:
            (left, added_left), (right, added_right) = map(self._margin, (condition.left, condition.right))
            leeway = (-added_left, added_right, ORDERINGS.index(condition.operator))
            self._by_leeway.setdefault((left, right), {})[leeway] = simpler
        return simpler

    def facts(self) -> Iterator[Expression]:
        """How the replaced tests relate: `x < y - 1` implies `x < y`, which implies `x <= y + 2`."""
        for tests in self._by_leeway.values():
            for less, more in pairwise(sorted(tests)):
                if all(map(le, less, more)):
                    yield Binary("||", Unary("!", tests[less]), tests[more])

    def _margin(self, term: Expression) -> tuple[Expression, float]:
        """`x - 2` as `x` and -2."""
        match term:
            case Binary("+" | "-" as operator, start, Constant(float(amount))) if _is_exact(amount):
                if of_term(start, self._known).within(NUMERIC):
                    return start, amount if operator == "+" else -amount
        return term, 0

    def _of_test(self, test: Expression) -> Expression:
        if not isinstance(test, Binary) or test.operator not in ("==", *ORDERINGS):
            return self._term(test)
        simpler = Binary(test.operator, self._term(test.left), self._term(test.right))
        if examine(simpler, self.domain_of).exact:
            return simpler
        if test.operator == "==":
            return self._named(test, BOOLEAN)
        # Two values are below, level with or above each other, or have no order.
        if (mirrored := Binary("<=>", test.right, test.left)) in self._names:
            return Binary(test.operator, Constant(0.0), self._names[mirrored])
        return Binary(
            test.operator, self._named(Binary("<=>", test.left, test.right), _RELATION), Constant(0.0)
        )

    def _term(self, term: Expression) -> Expression:
        return (
            term if isinstance(term, Constant | Reference) else self._named(term, of_term(term, self._known))
        )

    def _named(self, term: Expression, domain: Domain) -> Reference:
        name = self._names.setdefault(term, Reference((f"#{len(self._names)}",)))
        self._domains[name.names] = domain
        return name
