"""Expressions as closures: compile once, call for each state. Evaluation never raises."""

from collections.abc import Callable, Mapping
from functools import lru_cache

from evolve.spec.expressions.operators import BINARY, UNARY
from evolve.spec.expressions.tree import Binary, Constant, Expression, Reference, Template, Unary
from evolve.spec.members import member
from evolve.spec.values import UNDEFINED, Value, to_text, truthy

Scope = Mapping[str, Value]
"""Each root and alias by name: `{"state": {...}, "inputs": {...}, "iteration": 3, "item": ...}`."""
Evaluator = Callable[[Scope], Value]


def compile_expression(expression: Expression) -> Evaluator:
    match expression:
        case Constant(value):
            return lambda scope: value
        case Reference(names):
            return _compile_reference(names[0], names[1:])
        case Unary(operator, operand):
            apply, inner = UNARY[operator], compile_expression(operand)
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
    if isinstance(expression.right, Constant) and expression.operator in BINARY:  # as in most tests
        compare, constant = BINARY[expression.operator], expression.right.value
        return lambda scope: compare(left(scope), constant)
    right = compile_expression(expression.right)
    if expression.operator == "&&":
        return lambda scope: right(scope) if truthy(value := left(scope)) else value
    if expression.operator == "||":
        return lambda scope: value if truthy(value := left(scope)) else right(scope)
    apply = BINARY[expression.operator]
    return lambda scope: apply(left(scope), right(scope))
