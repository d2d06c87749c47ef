"""What an expression is, whatever its spelling."""

from collections.abc import Callable
from math import inf, nan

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
from evolve.spec.values import UNDEFINED, is_number

ORDERINGS = ("<", "<=")
_MIRRORED = {">": "<", ">=": "<="}


def normalised(expression: Expression, domain_of: DomainOf) -> Expression:
    """With constants worked out, without `>`, `>=` and `!=`, and with one order where any would do."""
    if isinstance(expression, Unary):
        operand = normalised(expression.operand, domain_of)
        return _folded(Unary(expression.operator, operand), operand)
    if not isinstance(expression, Binary):
        return expression
    operator = expression.operator
    left, right = normalised(expression.left, domain_of), normalised(expression.right, domain_of)
    if operator == "!=":
        equal = _folded(Binary("==", *_ordered(left, right)), left, right)
        return _folded(Unary("!", equal), equal)
    if operator in _MIRRORED:
        operator, left, right = _MIRRORED[operator], right, left
    elif operator in ("==", "*") or (
        operator == "+" and all(of_term(side, domain_of).within(NUMERIC) for side in (left, right))
    ):
        left, right = _ordered(left, right)
    return _folded(Binary(operator, left, right), left, right)


def _ordered(left: Expression, right: Expression) -> tuple[Expression, Expression]:
    if isinstance(right, Constant):
        return left, right
    return (right, left) if isinstance(left, Constant) or show(right) < show(left) else (left, right)


def _folded(expression: Expression, *operands: Expression) -> Expression:
    if all(isinstance(operand, Constant) for operand in operands):
        value = compile_expression(expression)({})
        if value == value:  # a NaN would make the tree unequal to itself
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
    numbers = [value for value in given.values if is_number(value)]
    if operator == "/" or not given.within(NUMERIC) or any(abs(number) == inf for number in numbers):
        return Domain(frozenset(("number",)), (nan, inf, -inf))
    whole = given.kinds <= WHOLE and all(number % 1 == 0 for number in numbers if number == number)
    undefined = operator == "%" or any(value is UNDEFINED or value != value for value in given.values)
    return Domain(frozenset(("int" if whole else "number",)), (nan,) if undefined else ())
