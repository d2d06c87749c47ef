"""What an expression is, whatever its spelling."""

from collections.abc import Callable, Sequence
from math import inf, nan

from msgspec import Struct

from evolve.analysis.conditions.domains import (
    ANYTHING,
    BOOLEAN,
    NUMERIC,
    WHOLE,
    Domain,
    DomainOf,
    of_reference,
)
from evolve.spec.expressions.evaluator import compile_expression
from evolve.spec.expressions.tree import Binary, Constant, Expression, Reference, Unary, show
from evolve.spec.values import is_number

ORDERINGS = ("<", "<=")
_MIRRORED = {">": "<", ">=": "<="}


class _Normal(Struct, frozen=True):
    expression: Expression
    size: int
    numeric: bool
    """`+` adds it, and does not join it as text."""


def normalised(expression: Expression, domain_of: DomainOf) -> Expression:
    """With constants worked out, without `>`, `>=` and `!=`, and with one order where any would do."""
    return _normal(expression, domain_of).expression


def _normal(expression: Expression, domain_of: DomainOf) -> _Normal:
    if isinstance(expression, Unary):
        inner = _normal(expression.operand, domain_of)
        return _Normal(
            _folded(Unary(expression.operator, inner.expression), inner.expression), inner.size + 1, True
        )
    if not isinstance(expression, Binary):
        return _Normal(expression, 1, of_term(expression, domain_of).within(NUMERIC))
    operator = expression.operator
    left, right = _normal(expression.left, domain_of), _normal(expression.right, domain_of)
    numeric = operator not in ("+", "&&", "||") or (left.numeric and right.numeric)
    commutes = operator in ("==", "!=", "*") or (operator == "+" and numeric)
    if operator in _MIRRORED or (commutes and _out_of_order(left, right)):
        left, right = right, left
    sides = left.expression, right.expression
    result = _folded(Binary("==" if operator == "!=" else _MIRRORED.get(operator, operator), *sides), *sides)
    if operator == "!=":
        result = _folded(Unary("!", result), result)
    return _Normal(result, left.size + right.size + 1, numeric)


def _out_of_order(left: _Normal, right: _Normal) -> bool:
    """A constant goes last, and so does the smaller side."""
    if isinstance(left.expression, Constant) or isinstance(right.expression, Constant):
        return isinstance(left.expression, Constant)
    return (
        left.size < right.size if left.size != right.size else show(right.expression) < show(left.expression)
    )


def _folded(expression: Expression, *operands: Expression) -> Expression:
    if all(isinstance(operand, Constant) for operand in operands):
        value = compile_expression(expression)({})
        # As constants, NaN would be unequal to itself and -0 equal to 0.
        if repr(value) not in ("nan", "-0.0"):
            return Constant(value)
    return expression


def substituted(expression: Expression, replace: Callable[[Reference], Expression]) -> Expression:
    if isinstance(expression, Binary):
        left, right = substituted(expression.left, replace), substituted(expression.right, replace)
        return Binary(expression.operator, left, right)
    if isinstance(expression, Unary):
        return Unary(expression.operator, substituted(expression.operand, replace))
    return replace(expression) if isinstance(expression, Reference) else expression


def operands(expression: Expression, operator: str) -> list[Expression]:
    """`a && b && c` as its three operands."""
    if isinstance(expression, Binary) and expression.operator == operator:
        return operands(expression.left, operator) + operands(expression.right, operator)
    return [expression]


def all_of(parts: Sequence[Expression]) -> Expression:
    """Joined with `&&`, and balanced, so that the tree stays shallow."""
    if half := len(parts) // 2:
        return Binary("&&", all_of(parts[:half]), all_of(parts[half:]))
    return parts[0] if parts else Constant(True)


def joined_pieces(term: Expression, domain_of: DomainOf) -> list[Expression]:
    """The operands of text put together with `+`, as in `state.status + ':' + state.errors`."""
    if isinstance(term, Binary) and term.operator == "+":
        left = joined_pieces(term.left, domain_of)
        if len(left) > 1 or any(_is_text(of_term(side, domain_of)) for side in (term.left, term.right)):
            return [*left, term.right]
    return [term]


def _is_text(domain: Domain) -> bool:
    return domain.kinds == {"string"} or (not domain.kinds and all(isinstance(v, str) for v in domain.values))


def is_boolean(expression: Expression) -> bool:
    match expression:
        case Constant(value):
            return isinstance(value, bool)
        case Unary(operator):
            return operator == "!"
        case Binary("&&" | "||", left, right):
            return is_boolean(left) and is_boolean(right)
        case Binary(operator):
            return operator not in ("+", "-", "*", "/", "%")
    return False


def of_term(term: Expression, domain_of: DomainOf) -> Domain:
    """At least the values that the term can take."""
    match term:
        case Constant(value):
            return Domain(values=(value,))
        case Reference():
            return of_reference(term, domain_of)
        case Binary("&&" | "||", left, right):
            return of_term(left, domain_of) | of_term(right, domain_of)
        case Unary("-", operand):
            return _of_arithmetic("-", of_term(operand, domain_of))
        case Binary(operator, left, right) if not is_boolean(term):
            return _of_arithmetic(operator, of_term(left, domain_of) | of_term(right, domain_of))
    return BOOLEAN


def _of_arithmetic(operator: str, given: Domain) -> Domain:
    if operator == "+" and not given.within(NUMERIC):
        return ANYTHING
    fractions = any(is_number(value) and value % 1 > 0 for value in given.values)
    whole = operator != "/" and given.within(WHOLE) and not fractions
    return Domain(frozenset(("int" if whole else "number",)), (nan, inf, -inf))  # any sum can overflow
