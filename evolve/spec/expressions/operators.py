"""What each operator computes. `&&` and `||` are the evaluator's, since they may skip an operand."""

import operator
from collections.abc import Callable
from math import copysign, fmod, inf, isinf, nan

from evolve.spec.members import OBJECT_MEMBERS
from evolve.spec.values import UNDEFINED, Method, Value, strictly_equal, to_number, to_text, truthy, utf16

Operation = Callable[[Value, Value], Value]

_BECOME_TEXT = frozenset((str, list, dict, Method))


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


UNARY: dict[str, Callable[[Value], Value]] = {
    "!": lambda value: not truthy(value),
    "-": lambda value: -to_number(value),
}
BINARY: dict[str, Operation] = {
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
