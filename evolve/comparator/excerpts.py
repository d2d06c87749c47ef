"""Two long texts cut down to a bounded size, around the parts that differ."""

import re
from collections.abc import Iterator

from evolve.comparator.alignment import stretches
from evolve.comparator.evidence import Span

WHOLE_UP_TO = 400
_CONTEXT = 50
_ROOM_FOR_WORDS = 4500
_ROOM_FOR_EXCERPTS = 1200
_MOST_SPANS = 120
_LONGEST_WORD = 80
_LINE = 70


def word_changes(before: str, after: str, room: int = _ROOM_FOR_WORDS) -> tuple[Span, ...]:
    """What was cut is marked with `…`, and a cut that holds a difference says how much it holds."""
    spans = list(_spans(before, after))
    cut_context = max(len(before), len(after)) > WHOLE_UP_TO
    kept: list[Span] = []
    size = 0
    for index, span in enumerate(spans):
        if span.kind != "same":
            text = _without_middle(span.text, room // 3)
        elif size > room or index >= _MOST_SPANS:
            rest = sum(each.kind == "same" for each in spans[index:-1])
            return (*kept, Span("same", f" … ({rest:,} more differences left out)" if rest else " …"))
        else:
            text = _context(span.text, index > 0, index < len(spans) - 1) if cut_context else span.text
        kept.append(Span(span.kind, text))
        size += len(text)
    return tuple(kept)


def excerpts(before: str, after: str) -> tuple[str, str]:
    if max(len(before), len(after)) <= WHOLE_UP_TO:
        return before, after
    spans = word_changes(before, after, _ROOM_FOR_EXCERPTS)
    old, new = ("".join(span.text for span in spans if span.kind != other) for other in ("added", "removed"))
    return old, new


def arrow(before: str, after: str) -> str:
    """`before → after` on one line, each from a little before the first difference."""
    shared = _shared_start(before, after)
    start = max(shared - _LINE // 3, 0) if max(len(before), len(after)) > _LINE else 0
    start = before.find(" ", start, shared) + 1 or start if start else 0
    return " → ".join(("…" if start else "") + one_line(text[start:]) for text in (before, after))


def one_line(text: str) -> str:
    piece = text if len(text) <= _LINE else text[: _LINE - 1] + "…"
    return piece if piece.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in piece)


def _words(text: str) -> list[str]:
    # A long word, such as a URL, goes in pieces, so that one changed letter in it still shows.
    pieces = rf"\w{{1,{_LONGEST_WORD}}}|\W"
    words = re.findall(r"\s*+\S+|\s+", text)
    return [p for word in words for p in (re.findall(pieces, word) if len(word) > _LONGEST_WORD else (word,))]


def _spans(before: str, after: str) -> Iterator[Span]:
    old, new = _words(before), _words(after)
    for kind, left, right in stretches(old, new):
        yield Span(
            kind, "".join(new[right.start : right.stop] if kind == "added" else old[left.start : left.stop])
        )


def _context(text: str, keep_start: bool, keep_end: bool) -> str:
    if len(text) <= _CONTEXT * max(keep_start + keep_end, 1) + 3:
        return text
    return f"{text[:_CONTEXT] if keep_start or not keep_end else ''} … {text[-_CONTEXT:] if keep_end else ''}"


def _without_middle(text: str, room: int) -> str:
    if len(text) <= room:
        return text
    half = room // 2
    return f"{text[:half]} … ({len(text) - 2 * half:,} characters left out) … {text[-half:]}"


def _shared_start(before: str, after: str) -> int:
    differing = (index for index, (a, b) in enumerate(zip(before, after, strict=False)) if a != b)
    return next(differing, min(len(before), len(after)))
