"""The model's annotations as rules that a value can be checked against."""

from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from msgspec import Meta, Struct, structs
from msgspec.structs import replace

from evolve.spec.model import EMPTY_IS_ABSENT, Part

_UNBOUNDED = Meta()


class Rule(Struct, frozen=True):
    kind: Any
    """`str`, `bool`, `int`, `float`, `tuple`, `dict`, `Part` or `Any`."""
    choices: tuple[Any, ...] = ()
    """The texts, or the parts, that are allowed."""
    item: "Rule | None" = None
    bounds: Meta = _UNBOUNDED
    empty_is_absent: bool = False


class Key(Struct, frozen=True):
    attribute: str
    rule: Rule
    required: bool


@cache
def keys_of(part: type[Part]) -> dict[str, Key]:
    return {
        each.encode_name: Key(each.name, rule_for(each.type), each.required) for each in structs.fields(part)
    }


def rule_for(annotation: Any) -> Rule:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is None:
        return Rule(Part, (annotation,)) if issubclass(annotation, Part) else Rule(annotation)
    if origin is Annotated:
        inner, note = rule_for(arguments[0]), arguments[1]
        return (
            replace(inner, empty_is_absent=True) if note == EMPTY_IS_ABSENT else replace(inner, bounds=note)
        )
    if origin is Literal:
        return Rule(str, arguments)
    if origin in (Union, UnionType):
        options = tuple(option for option in arguments if option is not NoneType)
        return rule_for(options[0]) if len(options) == 1 else Rule(Part, options)
    return Rule(origin, item=rule_for(arguments[1 if origin is dict else 0]))
