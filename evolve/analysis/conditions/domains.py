"""The values that a name can hold."""

from collections.abc import Callable, Iterable
from functools import lru_cache

from msgspec import Struct

from evolve.spec.expressions.tree import Expression, Reference, references
from evolve.spec.members import member
from evolve.spec.types import DeclaredType, parse_type
from evolve.spec.values import UNDEFINED, Value

Name = tuple[str, ...]
"""A variable without its members: `("state", "report")`, `("iteration",)`, or an alias."""

WHOLE = frozenset(("int", "count"))
NUMERIC = WHOLE | {"number"}


class Domain(Struct, frozen=True):
    kinds: frozenset[str] = frozenset()
    """Endless sets: `count` (whole, from 0), `int`, `number`, `string`, `list`, `object`."""
    values: tuple[Value, ...] = ()
    """Single values."""
    unchecked: bool = False
    """Nothing enforces the type, so it may also hold a constant or a member that a condition asks for."""
    declared: frozenset[DeclaredType] = frozenset()
    """The types that specs give it, which a witness keeps to where it can."""

    def __or__(self, other: "Domain") -> "Domain":
        unchecked, declared = self.unchecked or other.unchecked, self.declared | other.declared
        return Domain(self.kinds | other.kinds, self.values + other.values, unchecked, declared)

    def within(self, kinds: frozenset[str]) -> bool:
        """Whether it holds numbers of these kinds, and otherwise only what arithmetic treats as one."""
        return self.kinds <= kinds and not any(isinstance(value, str | list | dict) for value in self.values)


DomainOf = Callable[[Name], Domain]

MISSING = Domain(values=(UNDEFINED,))
BOOLEAN = Domain(values=(True, False))
COUNT = Domain(frozenset(("count",)))
TEXT = Domain(frozenset(("string",)))
MAPPING = Domain(frozenset(("object",)))
JSON = Domain(frozenset(("number", "string", "list", "object")), (True, False, None))
ANYTHING = JSON | MISSING


@lru_cache(maxsize=256)
def of_type(declared: str) -> Domain:
    parsed = parse_type(declared)
    if parsed.name == "json":
        return JSON
    values = BOOLEAN.values if parsed.name == "boolean" else parsed.members
    return Domain(frozenset(() if values else (parsed.name,)), values, declared=frozenset((parsed,)))


def distinct(values: Iterable[Value]) -> tuple[Value, ...]:
    return tuple({(type(v), id(v) if isinstance(v, list | dict) else v): v for v in values}.values())


def name_of(reference: Reference) -> Name:
    return reference.names[: 2 if reference.root in ("state", "inputs", "env", "meta") else 1]


def names_in(*parts: str | Expression) -> tuple[Name, ...]:
    """The variables, inputs and other names that the parts read, without their members."""
    return tuple(dict.fromkeys(map(name_of, references(*parts))))


def of_reference(reference: Reference, domain_of: DomainOf) -> Domain:
    name = name_of(reference)
    domain = domain_of(name)
    for key in reference.names[len(name) :]:
        domain = _of_member(domain, key)
    return domain


def _of_member(parent: Domain, key: str) -> Domain:
    typical: dict[str, Value] = {"string": "", "list": []}
    owners = (*parent.values, *(typical.get(kind, 0) for kind in sorted(parent.kinds)))
    domain = Domain(values=distinct(member(owner, key) for owner in owners))
    measured = key == "length" and not parent.kinds.isdisjoint(typical)
    if "object" in parent.kinds or (parent.unchecked and not measured):
        return domain | ANYTHING
    return domain | COUNT if measured else domain
