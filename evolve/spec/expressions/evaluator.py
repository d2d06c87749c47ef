"""Expressions as closures: compile once, call for each state. Evaluation never raises."""

import operator
from collections.abc import Callable, Mapping
from functools import lru_cache
from math import copysign, fmod, inf, isinf, nan

from evolve.spec.expressions.tree import Binary, Constant, Expression, Reference, Template, Unary
from evolve.spec.members import OBJECT_MEMBERS, member
from evolve.spec.values import UNDEFINED, Method, Value, strictly_equal, to_number, to_text, truthy, utf16

Scope = Mapping[str, Value]
"""Each root and alias by name: `{"state": {...}, "inputs": {...}, "iteration": 3, "item": ...}`."""
Evaluator = Callable[[Scope], Value]
Operation = Callable[[Value, Value], Value]

_BECOME_TEXT = frozenset((str, list, dict, Method))


def compile_expression(expression: Expression) -> Evaluator:
    match expression:
        case Constant(value):
            return lambda scope: value
        case Reference(names):
            return _compile_reference(names[0], names[1:])
        case Unary(sign, operand):
            apply, inner = _UNARY[sign], compile_expression(operand)
            return lambda scope: apply(inner(scope))
        case Binary():
            return _compile_binary(expression)


def compile_template(template: Template) -> Callable[[Scope], str]:
    parts = [compile_expression(Constant(part) if isinstance(part, str) else part) for part in template]
    return lambda scope: "".join([to_text(part(scope)) for part in parts])


@lru_cache(maxsize=1024)  # a spec reads the same few names in many places
def _compile_reference(root: str, members: tuple[str, ...]) -> Evaluator:
    def read(scope: Scope) -> Value:
        value = scope.get(root, UNDEFINED)
        for name in members:
            value = value.get(name, UNDEFINED) if type(value) is dict else member(value, name)
        return value

    return read


def _compile_binary(expression: Binary) -> Evaluator:
    left = compile_expression(expression.left)
    if isinstance(expression.right, Constant) and expression.operator in _BINARY:  # as in most tests
        compare, constant = _BINARY[expression.operator], expression.right.value
        return lambda scope: compare(left(scope), constant)
    right = compile_expression(expression.right)
    if expression.operator == "&&":
        return lambda scope: right(scope) if truthy(value := left(scope)) else value
    if expression.operator == "||":
        return lambda scope: value if truthy(value := left(scope)) else right(scope)
    apply = _BINARY[expression.operator]
    return lambda scope: apply(left(scope), right(scope))


def add(left: Value, right: Value) -> Value:
    if type(left) in _BECOME_TEXT or type(right) in _BECOME_TEXT:
        return to_text(left) + to_text(right)
    return to_number(left) + to_number(right)


def _divide(left: Value, right: Value) -> float:
    dividend, divisor = to_number(left), to_number(right)
    return dividend / divisor if divisor else dividend * copysign(inf, divisor)


def _remainder(left: Value, right: Value) -> float:
    dividend, divisor = to_number(left), to_number(right)
    return nan if divisor == 0 or isinf(dividend) else fmod(dividend, divisor)


def _ordering(compare: Operation) -> Operation:
    def ordered(left: Value, right: Value) -> Value:
        if type(left) in _BECOME_TEXT and type(right) in _BECOME_TEXT:
            return compare(utf16(to_text(left)), utf16(to_text(right)))
        return compare(to_number(left), to_number(right))

    return ordered


def _is_in(needle: Value, container: Value) -> bool:
    if type(container) is list:
        if type(needle) is str:
            return needle in container
        if needle != needle:  # `includes` finds NaN
            return any(item != item for item in container)
        return any(strictly_equal(needle, item) for item in container)
    if type(container) is dict:
        if needle is None or needle is UNDEFINED:  # Loopy's `in` does not look for the key "null"
            return False
        key = to_text(needle)
        return key in container or key in OBJECT_MEMBERS
    return type(container) is str and to_text(needle) in container


_UNARY: dict[str, Callable[[Value], Value]] = {
    "!": lambda value: not truthy(value),
    "-": lambda value: -to_number(value),
}
_BINARY: dict[str, Operation] = {
    "==": strictly_equal,
    "!=": lambda left, right: not strictly_equal(left, right),
    "<": _ordering(operator.lt),
    "<=": _ordering(operator.le),
    ">": _ordering(operator.gt),
    ">=": _ordering(operator.ge),
    "in": _is_in,
    "+": add,
    "-": lambda left, right: to_number(left) - to_number(right),
    "*": lambda left, right: to_number(left) * to_number(right),
    "/": _divide,
    "%": _remainder,
}
"""Without `&&` and `||`, which may skip an operand."""
