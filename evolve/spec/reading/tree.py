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
    """It holds no `Mark`, since two for each node would be a fifth of a large file's memory."""

    value: Value
    line: int
    column: int
    children: "dict[str | int, Node]" = NO_CHILDREN
    key_line: int | None = None
    key_column: int = 0

    @property
    def mark(self) -> Mark:
        return Mark(self.line, self.column)

    def drop_collections(self) -> None:
        """Frees the lists and mappings themselves, where only places and scalars are still needed."""
        self.value = None
        for child in self.children.values():
            if child.children:
                child.drop_collections()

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
        if node.key_line is not None and (at_key or node.children or node.value is None):
            return node.key_line + 1, node.key_column + 1
        return node.line + 1, node.column + 1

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
