"""A change as it is found, before anything is bounded or put into words."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from evolve.spec.model import Part
from evolve.spec.paths import Path
from evolve.spec.values import UNDEFINED, Value

FREE_FORM = ("init", "default", "body")
"""Keys whose values the spec language does not look into, so that `null` is a value there."""


class Edit(Struct, frozen=True):
    kind: Literal["added", "removed", "changed", "moved", "renamed"]
    path: Path | None
    base_path: Path | None
    before: Value = UNDEFINED
    after: Value = UNDEFINED
    summary: str = ""
    key: str = ""
    """The key of the language that holds it. Under a name that the author chose, it is like `save.*`."""


def entries(part: Part) -> Iterator[tuple[str, Value]]:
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
    stated = ((key, plain(item)) for key, item in entries(value) if item is not UNDEFINED)
    return {key: item for key, item in stated if key in (*FREE_FORM, "args") or item not in ([], {})}
