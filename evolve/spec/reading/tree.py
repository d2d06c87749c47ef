"""A value that was read from a file, and where each part of it stands."""

from types import MappingProxyType
from typing import Any

from msgspec import Struct

from evolve.spec.paths import Path, Position
from evolve.spec.reading.text import Mark
from evolve.spec.values import Value
from evolve.spec.wording import shortened

REFUSED: Any = object()
"""Stands for a value whose problem is already reported."""
NO_CHILDREN: Any = MappingProxyType({})
"""Shared by all scalars, since a large file has a hundred thousand."""


class Node(Struct, gc=False):
    value: Value
    mark: Mark
    children: "dict[str | int, Node]" = NO_CHILDREN
    key_mark: Mark | None = None

    def nearest(self, path: Path) -> tuple["Node", int]:
        """The last node on the path that the file has, and how far along the path that is."""
        node = self
        for depth, part in enumerate(path):
            if part not in node.children:
                return node, depth
            node = node.children[part]
        return node, len(path)

    def locate(self, path: Path, at_key: bool = False) -> Position:
        """Where the nearest existing node on the path is: a scalar itself, or else its key."""
        node, _ = self.nearest(path)
        # The parser places an empty value at the next token, which may be lines away.
        by_key = at_key or node.children or node.value is None
        mark = node.key_mark if node.key_mark and by_key else node.mark
        return mark.line + 1, mark.column + 1

    def label(self, path: Path) -> str:
        """The path as people read it, with steps by id: `body[repair].allowed-tools`."""
        node: Node | None = self
        label = ""
        for part in path:
            node = node.children.get(part) if node else None
            if isinstance(part, str):
                label += f".{shortened(part)}"
                continue
            name = node.children.get("id") if node and label.endswith(".body") else None
            label += f"[{shortened(name.value) if name and name.value and type(name.value) is str else part}]"
        return label.removeprefix(".")
