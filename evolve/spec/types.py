"""The declared types of inputs and variables."""

from msgspec import Struct

from evolve.spec.caching import cached_by_text
from evolve.spec.values import UNDEFINED, WHITE_SPACE, Value, is_number, to_double, to_text

SIMPLE_TYPES = ("string", "int", "number", "boolean", "json", "list")


class DeclaredType(Struct, frozen=True):
    name: str
    """One of SIMPLE_TYPES, or `enum`."""
    members: tuple[str, ...] = ()

    def fits(self, value: Value) -> bool:
        """Whether the value may be an `init` or a `default`. Undefined and null fit every type."""
        if value is UNDEFINED or value is None or self.name == "json":
            return True
        if self.name == "enum":
            return to_text(value) in self.members
        if self.name in ("int", "number"):
            return is_number(value) and (self.name == "number" or to_double(value).is_integer())
        return type(value) is {"string": str, "boolean": bool, "list": list}[self.name]


@cached_by_text
def parse_type(text: str) -> DeclaredType:
    """Raises ValueError for an unknown type."""
    if text in SIMPLE_TYPES:
        return DeclaredType(text)
    inside = text[5:-1]
    if text == f"enum[{inside}]" and not any(character in inside for character in "]\n\r\u2028\u2029"):
        written = (each.strip(WHITE_SPACE) for each in inside.replace("|", ",").split(","))
        if members := tuple(dict.fromkeys(filter(None, written))):
            return DeclaredType("enum", members)
    raise ValueError("unknown type")
