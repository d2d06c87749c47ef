"""Text to expression trees."""

import re
from math import inf
from sys import intern

from evolve.spec.caching import cached_by_text
from evolve.spec.expressions.advice import advice_on
from evolve.spec.expressions.tree import (
    PRECEDENCE,
    PREFIX_PRECEDENCE,
    Binary,
    Constant,
    Expression,
    Reference,
    Template,
    Unary,
)
from evolve.spec.limits import MAX_EXPRESSION_DEPTH, MAX_EXPRESSION_TOKENS
from evolve.spec.members import OBJECT_MEMBERS
from evolve.spec.values import WHITE_SPACE
from evolve.spec.wording import quoted

_STRING = r"""'(?>(?:[^'\\]++|\\.)*)'|"(?>(?:[^"\\]++|\\.)*)\""""
_TOKEN = rf"(?sa)[A-Za-z_]\w*|[0-9][0-9.]*|{_STRING}|[=!]==|[=!<>]=|&&|\|\||[^ \t\r\n]"
_UP_TO_CLOSING_BRACE = rf"""(?s)(?>(?:[^'"}}]++|{_STRING})*)}}"""
_END = ""
_GROUP = 45
"""Operands to a group in a long chain. Two levels of groups hold the longest expression."""
_WORD_OPERATORS = {"or": "||", "and": "&&", "not": "!", "in": "in"}
_WORD_CONSTANTS = {"true": True, "false": False, "null": None}
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r"}


class ExpressionError(ValueError):
    def __init__(self, message: str, help: str) -> None:
        super().__init__(message)
        self.help = help


@cached_by_text
def parse_condition(text: str) -> Expression:
    """One expression, bare or wrapped whole in `${ }`. Raises ExpressionError."""
    text = text.strip(WHITE_SPACE)
    return _parse(text[2:-1] if text.startswith("${") and text.endswith("}") else text)


def parse_template(text: str) -> Template:
    """Text with any number of `${ }`. Raises ExpressionError."""
    if "${" in text:
        return _parse_template(text)
    return (text,) if text else ()


@cached_by_text
def _parse_template(text: str) -> Template:
    parts: list[str | Expression] = []
    position = 0
    while (start := text.find("${", position)) >= 0:
        inside = re.compile(_UP_TO_CLOSING_BRACE).match(text, start + 2)
        if not inside:
            raise ExpressionError(f"{quoted(text[start:])} is never closed", "close each quote, then add `}`")
        parts += (text[position:start], _parse_placeholder(inside[0][:-1]))
        position = inside.end()
    parts.append(text[position:])
    return tuple(part for part in parts if part != "")


def _parse(text: str) -> Expression:
    parser = _Parser(_tokens(text))
    expression, _ = parser.expression(0, 1)
    parser.expect(_END)
    return expression


_parse_placeholder = cached_by_text(_parse)


def _tokens(text: str) -> list[str]:
    tokens = []
    for match in re.finditer(_TOKEN, text):
        if match[0] in ("'", '"'):
            raise ExpressionError(f"{quoted(text[match.start() :])} is never closed", "add the closing quote")
        tokens.append(match[0])
        if len(tokens) > MAX_EXPRESSION_TOKENS:
            message = f"the expression has more than {MAX_EXPRESSION_TOKENS:,} parts"
            raise ExpressionError(message, "compute it in a step and `save` the result")
    return tokens


class _Parser:
    """Precedence climbing. A method gives a tree with its height, and `depth` counts the open calls."""

    def __init__(self, tokens: list[str]) -> None:
        self._ahead = [_END, *reversed(tokens)]

    def expression(self, loosest: int, depth: int) -> tuple[Expression, int]:
        left, height = self._operand(depth)
        while True:
            _check_depth(height)
            operator = self._operator()
            level = PRECEDENCE.get(operator)
            if level is None or level < loosest:
                return left, height
            operands = [(left, height)]
            while self._operator() == operator:
                self._ahead.pop()
                operands.append(self.expression(level + 1, depth + 1))
            left, height = _chained(operator, operands)

    def _operator(self) -> str:
        return _WORD_OPERATORS.get(self._ahead[-1], self._ahead[-1])

    def expect(self, wanted: str) -> None:
        token = self._ahead.pop()
        if token == _END != wanted:
            raise ExpressionError("a `(` is never closed", "add `)`")
        if token != wanted:
            raise _unexpected(token, "put an operator such as `==` or `&&` between values, and quote text")

    def _operand(self, depth: int) -> tuple[Expression, int]:
        _check_depth(depth)
        token = self._ahead.pop()
        if token == "(":
            inner = self.expression(0, depth + 1)
            self.expect(")")
            return inner
        if token in ("!", "not", "-"):
            operand, height = self.expression(PREFIX_PRECEDENCE, depth + 1)
            return Unary(_WORD_OPERATORS.get(token, token), operand), height + 1
        return self._leaf(token), 1

    def _leaf(self, token: str) -> Expression:
        if token == _END:
            raise ExpressionError("the expression ends where a value should be", "add a name or a value")
        if token in _WORD_CONSTANTS:
            return Constant(_WORD_CONSTANTS[token])
        if token[0] in "'\"":
            return Constant(_unescaped(token[1:-1]))
        if token[0] in "0123456789":
            return Constant(_number(token))
        names = [_name(token)]
        while self._ahead[-1] == ".":
            self._ahead.pop()
            names.append(_name(self._ahead.pop()))
        return Reference(tuple(names))


def _chained(operator: str, operands: list[tuple[Expression, int]]) -> tuple[Expression, int]:
    """Brackets make no difference to a chain of `&&` or of `||`, so a long one is grouped to stay shallow."""
    if operator in ("&&", "||") and len(operands) > 2 * _GROUP:
        operands = [_chained(operator, operands[at : at + _GROUP]) for at in range(0, len(operands), _GROUP)]
    (tree, height), *others = operands
    for right, right_height in others:
        tree, height = Binary(operator, tree, right), max(height, right_height) + 1
    return tree, height


def _check_depth(depth: int) -> None:
    if depth > MAX_EXPRESSION_DEPTH:
        message = f"the expression chains or nests more than {MAX_EXPRESSION_DEPTH} operations"
        raise ExpressionError(message, "test a list with `in`, or compute it in a step and `save` the result")


def _unexpected(token: str, otherwise: str) -> ExpressionError:
    return ExpressionError(f"unexpected {quoted(token)} in the expression", advice_on(token) or otherwise)


def _name(token: str) -> str:
    if token == _END:
        raise ExpressionError("the expression ends with a dot", "add a name after it")
    if token in _WORD_OPERATORS or token in OBJECT_MEMBERS:
        raise ExpressionError(f"{quoted(token)} cannot be a name", "use a value here, or another name")
    if not (token.isascii() and token.isidentifier()):
        raise _unexpected(token, "write a name here: letters, digits and `_`, not starting with a digit")
    return intern(token)


def _number(token: str) -> float:
    if token.count(".") > 1 or float(token) == inf:
        raise ExpressionError(f"{quoted(token)} is not a finite number", "quote it if it is text")
    return float(token)


def _unescaped(text: str) -> str:
    return (
        re.sub(r"(?s)\\(.)", lambda match: _ESCAPED.get(match[1], match[1]), text) if "\\" in text else text
    )
