"""The edits that turn one text into another, each as narrow as it can be made in near-linear time."""

import re
from collections.abc import Callable, Iterator
from itertools import accumulate

from msgspec import Struct

from evolve.comparator.alignment import common

Cutter = Callable[[str], list[str]]
"""Cuts a text into pieces that join to give it again."""


class TextEdit(Struct, frozen=True, order=True):
    """`text` takes the place of `before[start:end]`, and begins at `at` in the result."""

    start: int
    end: int
    text: str
    at: int

    def overlaps(self, other: "TextEdit") -> bool:
        return self.start < other.end and other.start < self.end

    @property
    def effect(self) -> tuple[int, int, str]:
        """Equal for the same edit of one text, whatever other edits come with it."""
        return self.start, self.end, self.text


def lines(text: str) -> list[str]:
    # Not `splitlines`, which also breaks at characters that YAML keeps within a line.
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def line_number(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def edits(
    before: str, after: str, pieces: Cutter, wanted: Callable[[TextEdit], object] = bool
) -> list[TextEdit]:
    """In order. Equal lines are set aside, the rest are paired by their key, and then so are their pieces."""
    found = [TextEdit(0, len(before), after, 0)]
    for cut, key in ((lines, str), (lines, _key), (pieces, _key)):
        found = [narrow for edit in found for narrow in _narrowed(edit, before, cut, key) if wanted(narrow)]
    return found


def _key(text: str) -> str:
    return text.partition(":")[0]


def _narrowed(edit: TextEdit, before: str, cut: Cutter, key: Callable[[str], str]) -> Iterator[TextEdit]:
    old, new = cut(before[edit.start : edit.end]), cut(edit.text)
    starts = list(accumulate(map(len, old), initial=edit.start))
    places = list(accumulate(map(len, new), initial=edit.at))
    left = right = 0
    for i, j in (*common([*map(key, old)], [*map(key, new)]), (len(old), len(new))):
        if i > left or j > right:
            yield TextEdit(starts[left], starts[i], "".join(new[right:j]), places[right])
        if i < len(old) and old[i] != new[j]:
            yield TextEdit(starts[i], starts[i + 1], new[j], places[j])
        left, right = i + 1, j + 1
