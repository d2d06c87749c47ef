"""The line-by-line difference between two files."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from msgspec import Struct

from evolve.comparator.alignment import Kind, stretches

_END_NAMES = {"\r\n": "CRLF", "\n": "LF", "\r": "CR", None: "no line end"}


class Line(Struct, frozen=True, rename="camel"):
    kind: Kind
    text: str
    base_line: int | None
    line: int | None


class Hunk(Struct, frozen=True):
    lines: tuple[Line, ...]


def hunks(before: str, after: str, context: int = 3) -> tuple[Hunk, ...]:
    """Line ends are left out, unless nothing else differs: then the first line that ends otherwise shows."""
    (old, old_ends), (new, new_ends) = _split(before), _split(after)
    if old != new:
        return tuple(_changed_lines(old, new, context))
    for index, (old_end, new_end) in enumerate(zip_longest(old_ends, new_ends)):
        if old_end != new_end:
            removed = Line("removed", f"{old[index]} ({_END_NAMES[old_end]})", index + 1, None)
            added = Line("added", f"{new[index]} ({_END_NAMES[new_end]})", None, index + 1)
            return (Hunk((removed, added)),)
    return ()


def _split(text: str) -> tuple[list[str], list[str]]:
    # Not `splitlines`, which also breaks at form feeds and other characters that YAML keeps within a line.
    pieces = re.split(r"(\r\n|\n|\r)", text)
    lines = pieces[::2]
    return (lines if lines[-1] else lines[:-1]), pieces[1::2]


def _changed_lines(old: list[str], new: list[str], context: int) -> Iterator[Hunk]:
    def same(left: range, right: range) -> list[Line]:
        return [Line("same", old[i], i + 1, j + 1) for i, j in zip(left, right, strict=True)]

    lines: list[Line] = []
    for kind, left, right in stretches(old, new):
        if kind == "removed":
            lines += [Line(kind, old[i], i + 1, None) for i in left]
        elif kind == "added":
            lines += [Line(kind, new[j], None, j + 1) for j in right]
        elif left.stop == len(old) and right.stop == len(new):
            lines += same(left[:context], right[:context])
        elif lines and len(left) <= 2 * context:
            lines += same(left, right)
        else:
            if lines:
                yield Hunk((*lines, *same(left[:context], right[:context])))
            skipped = max(len(left) - context, 0)
            lines = same(left[skipped:], right[skipped:])
    yield Hunk(tuple(lines))
