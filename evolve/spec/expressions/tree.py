"""Expressions as hashable trees, no deeper than `MAX_EXPRESSION_DEPTH` when they come from the parser."""

from collections.abc import Iterator

from msgspec import Struct

from evolve.spec.values import strictly_equal, to_text

PRECEDENCE = {
    operator: level
    for level, operators in enumerate(("||", "&&", "== !=", "< <= > >= in", "+ -", "* / %"), start=1)
    for operator in operators.split()
}
PREFIX_PRECEDENCE = max(PRECEDENCE.values()) + 1
ROOTS = ("state", "inputs", "env", "meta", "iteration")


class Constant(Struct, frozen=True, eq=False):
    value: str | float | bool | None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Constant) and strictly_equal(self.value, other.value)  # `true` is not 1

    def __hash__(self) -> int:
        return hash(self.value)


class Reference(Struct, frozen=True):
    """A dotted name: `state.report.count` is `("state", "report", "count")`."""

    names: tuple[str, ...]

    @property
    def root(self) -> str:
        return self.names[0]


class Unary(Struct, frozen=True, cache_hash=True):
    operator: str
    """`!` (also for `not`) or `-`."""
    operand: "Expression"


class Binary(Struct, frozen=True, cache_hash=True):
    operator: str
    """A key of PRECEDENCE: `and` and `or` become `&&` and `||`."""
    left: "Expression"
    right: "Expression"


Expression = Constant | Reference | Unary | Binary
Template = tuple[str | Expression, ...]
"""Literal text, never empty, and what each `${ }` holds, in order."""


def nodes(expression: Expression) -> Iterator[Expression]:
    """The expression and everything in it, left to right."""
    pending = [expression]
    while pending:
        node = pending.pop()
        yield node
        if isinstance(node, Binary):
            pending += (node.right, node.left)
        elif isinstance(node, Unary):
            pending.append(node.operand)


def references(*parts: str | Expression) -> tuple[Reference, ...]:
    """The distinct names in an expression, or in the parts of a template, in order."""
    found: dict[Reference, None] = {}
    pending = list(reversed(parts))
    while pending:  # not by way of `nodes`, which takes three times as long
        node = pending.pop()
        if type(node) is Reference:
            found[node] = None
        elif type(node) is Binary:
            pending += (node.right, node.left)
        elif type(node) is Unary:
            pending.append(node.operand)
    return tuple(found)


def names_under(root: str, *parts: str | Expression) -> tuple[str, ...]:
    """The distinct variables (`state`), inputs or env names that the parts read."""
    found = (reference.names for reference in references(*parts))
    return tuple(dict.fromkeys(names[1] for names in found if names[0] == root and len(names) > 1))


def show(expression: Expression, within: int = 0) -> str:
    """The one spelling of an expression, which parses back to the same tree."""
    match expression:
        case Constant(value):
            return _show_constant(value)
        case Reference(names):
            return ".".join(names)
        case Unary(operator, operand):
            return operator + show(operand, PREFIX_PRECEDENCE)
        case Binary(operator, left, right):
            level = PRECEDENCE[operator]
            text = f"{show(left, level)} {operator} {show(right, level + 1)}"
            return f"({text})" if level < within else text


def show_template(template: Template) -> str:
    return "".join(part if isinstance(part, str) else f"${{{show(part)}}}" for part in template)


_ESCAPES = str.maketrans({"\\": "\\\\", "'": "\\'", "\n": "\\n", "\t": "\\t", "\r": "\\r"})


def _show_constant(value: str | float | bool | None) -> str:
    if isinstance(value, str):
        return f"'{value.translate(_ESCAPES)}'"
    text = to_text(value)
    if isinstance(value, float) and "e" in text:  # the language has no exponents
        from decimal import Decimal

        return f"{Decimal(text):f}"
    return text
