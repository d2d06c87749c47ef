"""Conditions, templates and values in one spelling, so that equal meaning compares equal."""

from collections.abc import Mapping, Sequence

from msgspec import Struct, json

from evolve.analysis.conditions.domains import ANYTHING
from evolve.analysis.conditions.shapes import joined_pieces, substituted
from evolve.comparator.normal.compilers import Compiler
from evolve.spec.durations import duration_ms
from evolve.spec.expressions.parser import ExpressionError, parse_condition, parse_template
from evolve.spec.expressions.tree import Constant, Expression, Reference, Template
from evolve.spec.members import member
from evolve.spec.model import Metadata
from evolve.spec.types import parse_type
from evolve.spec.values import UNDEFINED, Value, json_round_trip, plain_number, to_text


def alias_at(depth: int) -> str:
    """What a reduce's alias is called here, whatever the file calls it."""
    return f"item{depth + 1}" if depth else "item"


def depth_of(alias: str, aliases: tuple[str, ...]) -> int:
    """Of the innermost reduce with that alias, which hides the others."""
    return len(aliases) - 1 - aliases[::-1].index(alias)


def with_aliases(names: tuple[str, ...], aliases: tuple[str, ...]) -> tuple[str, ...]:
    """A dotted name as the file has it."""
    written = {alias_at(depth): alias for depth, alias in enumerate(aliases)}
    return (written.get(names[0], names[0]), *names[1:])


def respelled(expression: Expression, aliases: tuple[str, ...]) -> Expression:
    return (
        substituted(expression, lambda each: Reference(with_aliases(each.names, aliases)))
        if aliases
        else expression
    )


def json_text(value: Value) -> str:
    return json.format(json.encode(json_round_trip(value), order="sorted"), indent=0).decode()


def value_text(value: Value) -> str:
    return "undefined" if value is UNDEFINED else json_text(value)


def same_type(before: str, after: str) -> bool:
    if before == after:
        return True
    old, new = parse_type(before), parse_type(after)
    return old.name == new.name and set(old.members) == set(new.members)


def milliseconds(duration: str) -> float:
    """Rounded, so that `1.1h` is `66m`."""
    return plain_number(round(duration_ms(duration), 6))


class Speller(Struct, frozen=True):
    """Reads text at one place in a spec. Aliases go by depth, and `meta` gives way to its values."""

    meta: Metadata
    compiler: Compiler
    renamed: Mapping[str, str]
    aliases: tuple[str, ...] = ()

    def inside(self, aliases: tuple[str, ...]) -> "Speller":
        return Speller(self.meta, self.compiler, self.renamed, aliases)

    def variable(self, name: str) -> str:
        return self.renamed.get(name, name)

    def condition(self, text: str) -> Expression:
        parsed = parse_condition(text)
        return (
            substituted(parsed, self._resolved) if self.aliases or self.renamed or "meta" in text else parsed
        )

    def template(self, text: str) -> Template:
        if "${" not in text:
            return (text,) if text else ()
        try:
            parsed = parse_template(text)
        except ExpressionError:  # only inside a mapping body, which Loopy does not check
            return (text,)
        parts: list[str | Expression] = []
        words: list[str] = []
        for part in (piece for given in parsed for piece in self._pieces(given)):
            if isinstance(part, str):
                words.append(part)
            elif isinstance(part, Constant) and self._is_plain(text := to_text(part.value)):
                words.append(text)
            else:
                parts += ("".join(words), part)
                words = []
        return tuple(part for part in (*parts, "".join(words)) if part != "")

    def _is_plain(self, constant: str) -> bool:
        """Compiled JavaScript keeps a carriage return in a constant, and makes a raw one a line end."""
        return self.compiler.evaluates and "\r" not in constant

    def _pieces(self, part: str | Expression) -> Sequence[str | Expression]:
        """`${inputs.api + '/jobs'}` is `${inputs.api}/jobs`."""
        if isinstance(part, str):
            return (part,)
        return joined_pieces(substituted(part, self._resolved), lambda name: ANYTHING)

    def _resolved(self, reference: Reference) -> Expression:
        root, *members = reference.names
        if root in self.aliases:
            return Reference((alias_at(depth_of(root, self.aliases)), *members))
        if root == "state" and members and members[0] in self.renamed:
            return Reference((root, self.renamed[members[0]], *members[1:]))
        if root != "meta" or not members:
            return reference
        stated = getattr(self.meta, members[0]) if members[0] in self.meta.__struct_fields__ else None
        value: Value = UNDEFINED if stated is None else stated
        for name in members[1:]:
            value = member(value, name)
        return Constant(value)
