"""The difference between two texts, word by word."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby
from operator import itemgetter

from evolve.comparator.alignment import Kind, common
from evolve.comparator.evidence import Span

_SCRIPTS_WITHOUT_SPACES = ("CJK", "HIRAGANA", "KATAKANA", "HALFWIDTH", "THAI", "LAO", "KHMER", "MYANMAR")
_EMOJI_PARTS = ("EMOJI MODIFIER", "TAG ", "CANCEL TAG")
_JOINERS = {".": ".", "'": "'", "\N{RIGHT SINGLE QUOTATION MARK}": "'", "\N{ZERO WIDTH JOINER}": "+"}

# `re` knows no Unicode properties, so this reads a text's shape: `née <= 5` has the shape `aaa == 0`.
# Every repeat is bounded, so that one changed letter in a very long word still shows.
_WORD = re.compile(
    r"""
    \s*+
    (?: [a0] (?: [a0~] | (?<=0)\.(?=0) | (?<=a)'(?=a) ){0,79}  # max_repeats, 0.25, don't
      | ={1,3}                                                 # <=, &&
      | FF                                                     # a flag
      | \S
    )
    (?: ~ | \+\S ){0,16}                                       # accents, skin tones, joined emoji
    | \s+
    """,
    re.VERBOSE,
)


@lru_cache(maxsize=1024)
def _shape(character: str) -> str:
    name = unicodedata.name(character, "")
    if character.isspace():
        return " "
    if unicodedata.category(character).startswith("M") or name.startswith(_EMOJI_PARTS):
        return "~"
    if character.isdecimal():
        return "0"
    if character == "_" or (character.isalnum() and not name.startswith(_SCRIPTS_WITHOUT_SPACES)):
        return "a"
    if name.startswith("REGIONAL INDICATOR"):
        return "F"
    if character in "<>=!&|":
        return "="
    return _JOINERS.get(character, "?")


def words_of(text: str) -> list[str]:
    """Each with the space before it. A sign, an emoji or a Chinese character is a word of its own."""
    shape = text.translate({ord(character): _shape(character) for character in set(text)})
    return _deduplicated(text[word.start() : word.end()] for word in _WORD.finditer(shape))


def _deduplicated(words: Iterable[str]) -> list[str]:
    """A long text has few distinct words, and keeping one copy of each saves most of its memory."""
    copies: dict[str, str] = {}
    return [copies.setdefault(word, word) for word in words]


@lru_cache(maxsize=2)  # a finding, its one line and its change all cut the same two texts
def word_spans(before: str, after: str) -> tuple[Span, ...]:
    """Both texts whole."""
    runs = groupby((piece for piece in _pieces(before, after) if piece[1]), itemgetter(0))
    return tuple(Span(kind, "".join(text for _, text in run)) for kind, run in runs)


def _pieces(before: str, after: str) -> Iterator[tuple[Kind, str]]:
    # Only words are aligned. Spaces match anywhere, and would cut a rewritten sentence into shreds.
    old, new = words_of(before), words_of(after)
    old_at = new_at = 0
    for left, right in common(*(_deduplicated(map(str.lstrip, side)) for side in (old, new))):
        if left == old_at and right == new_at and old[left] == new[right]:
            yield "same", old[left]
        else:
            word = old[left].lstrip()
            removed, added = "".join(old[old_at : left + 1]), "".join(new[new_at : right + 1])
            yield from _between(removed.removesuffix(word), added.removesuffix(word))
            yield "same", word
        old_at, new_at = left + 1, right + 1
    yield from _between("".join(old[old_at:]), "".join(new[new_at:]))


def _between(removed: str, added: str) -> tuple[tuple[Kind, str], ...]:
    """What lies between two shared words. Space that both sides have at either end is no change."""
    tail = _shared_space(removed[::-1], added[::-1])[::-1]
    removed, added = removed.removesuffix(tail), added.removesuffix(tail)
    head = _shared_space(removed, added)
    return ("same", head), ("removed", removed[len(head) :]), ("added", added[len(head) :]), ("same", tail)


def _shared_space(one: str, other: str) -> str:
    shared = one[: shared_start(one, other)]
    return shared.removesuffix(shared.lstrip())


def shared_start(before: str, after: str) -> int:
    differing = (index for index, (a, b) in enumerate(zip(before, after, strict=False)) if a != b)
    return next(differing, min(len(before), len(after)))
