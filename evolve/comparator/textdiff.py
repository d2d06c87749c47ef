"""The line-by-line difference between two files."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from msgspec import Struct
from msgspec.structs import replace

from evolve.comparator.alignment import Kind, alike, stretches
from evolve.comparator.evidence import Span
from evolve.comparator.words import word_spans, words_of

_END_NAMES = {"\r\n": "CRLF", "\n": "LF", "\r": "CR", None: "no line end"}
_MOST_LINES_PAIRED = 2000
"""Past this many changed lines, a reader no longer looks for single words."""


class Line(Struct, frozen=True, omit_defaults=True, rename="camel"):
    kind: Kind
    text: str
    base_line: int | None
    line: int | None
    faces: int | None = None
    """For a line that was edited, the number of the line in the other file that it became or came from."""
    spans: tuple[Span, ...] = ()
    """For such a line, all of `text`, cut into the words that stay and those that go or come."""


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
    gone, room = 0, _MOST_LINES_PAIRED
    for kind, left, right in stretches(old, new):
        if kind == "removed":
            lines += [Line(kind, old[i], i + 1, None) for i in left]
        elif kind == "added":
            lines += [Line(kind, new[j], None, j + 1) for j in right]
            if gone and (size := gone + len(right)) <= room:
                lines[-size:] = _paired(lines[-size : -len(right)], lines[-len(right) :])
                room -= size
        elif left.stop == len(old) and right.stop == len(new):
            lines += same(left[:context], right[:context])
        elif lines and len(left) <= 2 * context:
            lines += same(left, right)
        else:
            if lines:
                yield Hunk((*lines, *same(left[:context], right[:context])))
            skipped = max(len(left) - context, 0)
            lines = same(left[skipped:], right[skipped:])
        gone = len(left) if kind == "removed" else 0
    yield Hunk(tuple(lines))


def _paired(removed: list[Line], added: list[Line]) -> list[Line]:
    def words(line: Line) -> frozenset[str]:
        return frozenset(word for word in map(str.lstrip, words_of(line.text)) if word[:1].isalnum())

    for left, right in alike([*map(words, removed)], [*map(words, added)]):
        old, new = removed[left], added[right]
        spans = word_spans(old.text, new.text)
        removed[left] = replace(old, faces=new.line, spans=tuple(s for s in spans if s.kind != "added"))
        added[right] = replace(new, faces=old.base_line, spans=tuple(s for s in spans if s.kind != "removed"))
    return removed + added
