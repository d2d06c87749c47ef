"""A change as it is found, before anything is bounded or put into words."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from evolve.comparator.evidence import Account
from evolve.comparator.normal.operations import Operation
from evolve.spec.model import Part
from evolve.spec.paths import Path
from evolve.spec.values import UNDEFINED, Value

FREE_FORM = ("init", "default", "body")
"""Keys whose values the spec language does not look into, so that `null` is a value there."""


class Edit(Struct, frozen=True, eq=False):
    kind: Literal["added", "removed", "changed", "moved", "renamed"]
    key: str
    """Its place in the language: `caps.max_iterations`, `inputs.*.default`, `step.save.*`, or just `step`.

    `*` stands for a name that the author chose, and `step` for any operation.
    """
    path: Path | None
    base_path: Path | None
    before: Value = UNDEFINED
    after: Value = UNDEFINED
    summary: str = ""
    old: Operation | None = None
    new: Operation | None = None
    """The operation that it is part of, in each spec that has it."""


class AccountedEdit(Struct, frozen=True):
    """An edit, and why it passes or which gates name it."""

    edit: Edit
    account: Account
    why: str = ""
    gates: tuple[str, ...] = ()


def items_of(part: Part) -> Iterator[tuple[str, Value]]:
    """By the keys that a file uses. One that was left out holds UNDEFINED."""
    if tag := part.__struct_config__.tag:
        yield "kind", tag
    for key, name in zip(part.__struct_encode_fields__, part.__struct_fields__, strict=True):
        value = getattr(part, name)
        yield key, UNDEFINED if value is None and key not in FREE_FORM else value


def plain(value: Value) -> Value:
    """A part of the model as JSON values, without the keys that say nothing."""
    if isinstance(value, tuple):
        return [plain(item) for item in value]
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if not isinstance(value, Part):
        return value
    stated = ((key, plain(item)) for key, item in items_of(value) if item is not UNDEFINED)
    return {key: item for key, item in stated if key in (*FREE_FORM, "args") or item not in ([], {})}
