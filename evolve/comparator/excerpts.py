"""Two long texts cut down to a bounded size, around the parts that differ."""

from collections.abc import Sequence

from evolve.comparator.evidence import Span
from evolve.comparator.words import shared_start, word_spans
from evolve.wording import clipped, visible

SHORT = 40
"""Up to this length, two texts are easy to compare side by side."""
WHOLE_UP_TO = 400
_CONTEXT = 50
_ROOM_FOR_WORDS = 4500
_ROOM_FOR_EXCERPTS = 1200
_MOST_SPANS = 120
_LINE = 70
_NEARBY = 10
_WHOLE_WORD = 24


def word_changes(before: str, after: str, room: int = _ROOM_FOR_WORDS) -> tuple[Span, ...]:
    """What was cut is marked with `…`, and a cut that holds a difference says how much it holds."""
    spans = word_spans(before, after)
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
    return _sides(word_changes(before, after, _ROOM_FOR_EXCERPTS))


def arrow(before: str, after: str) -> str:
    """`before → after` on one line. Long texts keep only a few words around the part that differs."""
    if max(len(before), len(after)) > SHORT:
        before, after = _without_shared_middles(before, after)
        start = shared_start(before, after)
        end = shared_start(before[start:][::-1], after[start:][::-1])
        head, tail = _spare(before[:start]), _spare(before[len(before) - end :][::-1])
        before, after = (
            "…" * bool(head) + text[head : len(text) - tail] + "…" * bool(tail) for text in (before, after)
        )
    return f"{one_line(before)} → {one_line(after)}"


def _without_shared_middles(before: str, after: str) -> tuple[str, str]:
    """So that the text between two small edits does not push the second off the line."""
    spans = list(word_spans(before, after))
    for index in range(1, len(spans) - 1):
        if spans[index].kind == "same" and len(text := spans[index].text) > _WHOLE_WORD:
            spans[index] = Span("same", " … " if text.endswith(" ") else " …")
    return _sides(spans)


def _sides(spans: Sequence[Span]) -> tuple[str, str]:
    old, new = ("".join(span.text for span in spans if span.kind != other) for other in ("added", "removed"))
    return old, new


def _spare(shared: str) -> int:
    """How much of the text that leads up to a difference can go: whole words, unless one is very long."""
    most = len(shared) - _NEARBY
    least = max(most - _WHOLE_WORD, 0)
    spare = shared.rfind(" ", least, max(most, 0)) + 1 or least
    return spare if spare > _NEARBY else 0


def one_line(text: str) -> str:
    return visible(clipped(text, _LINE))


def _context(text: str, keep_start: bool, keep_end: bool) -> str:
    if len(text) <= _CONTEXT * max(keep_start + keep_end, 1) + 3:
        return text
    return f"{text[:_CONTEXT] if keep_start or not keep_end else ''} … {text[-_CONTEXT:] if keep_end else ''}"


def _without_middle(text: str, room: int) -> str:
    if len(text) <= room:
        return text
    half = room // 2
    return f"{text[:half]} … ({len(text) - 2 * half:,} characters left out) … {text[-half:]}"
