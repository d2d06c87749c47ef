"""Where a draft takes back an earlier change, as one that was written before that change does."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import islice

from evolve.lifecycle.merging.edits import Edit, edits, line_number, plain

MOST_LINES = 20
NEARBY = 200
"""Words that come back among more new characters than this are taken for chance."""

_WORD = r"\w+(?:\.\d+)*"


def taken_back(installed: bytes, draft: bytes, earlier: Iterable[bytes | None]) -> Iterator[tuple[int, ...]]:
    """`earlier` is the spec before each activation, newest first, or None where it is lost.

    For each, this gives the installed lines at which the draft undoes what that activation did.
    """
    now = plain(installed)
    change = _Change(now, plain(draft))
    seen: set[tuple[int, int, str]] = set()
    for before in earlier:
        # The way back to before an activation, less the way back over the later ones, undoes just that one.
        way_back = [] if before is None else edits(now, plain(before), _pieces, change.touching)
        undone = (back.start for back in way_back if back.effect not in seen and change.goes(back))
        yield tuple(dict.fromkeys(line_number(now, start) for start in islice(undone, MOST_LINES)))
        seen.update(back.effect for back in way_back)


class _Change:
    """From the installed spec to the draft."""

    def __init__(self, now: str, draft: str) -> None:
        self._now = now
        self._edits = edits(now, draft, _pieces)
        self._new_words = {word for edit in self._edits for word in re.findall(_WORD, edit.text)}

    def touching(self, other: Edit) -> list[Edit]:
        first = bisect_left(self._edits, other.start, key=lambda edit: edit.end)
        return self._edits[first : bisect_right(self._edits, other.end, key=lambda edit: edit.start)]

    def goes(self, back: Edit) -> bool:
        touching = self.touching(back)
        if not (back.text.strip() or self._now[back.start : back.end].strip()):
            return False  # Only the layout changed.
        return any(_brings_back(edit, back) for edit in touching) or self._drops(touching, back)

    def _drops(self, touching: list[Edit], back: Edit) -> bool:
        """Whether it deletes words that came, or writes over most of them. One new word only goes on."""
        lost = 0
        for edit in touching:
            words = re.findall(_WORD, self._now[max(edit.start, back.start) : min(edit.end, back.end)])
            gone = sum(word not in self._new_words for word in words)  # The others may only have moved.
            if gone and not edit.text.strip():
                return True
            lost += gone
        return lost > 1 and 2 * lost > len(re.findall(_WORD, self._now[back.start : back.end]))


def _brings_back(edit: Edit, back: Edit) -> bool:
    is_near = bool(back.text.strip()) and len(edit.text) <= 2 * len(back.text) + NEARBY
    return edit.effect == back.effect or (is_near and _spaced(back.text) in _spaced(edit.text))


def _pieces(text: str) -> list[str]:
    return re.findall(rf"{_WORD}|\s+|.", text)


def _spaced(text: str) -> str:
    """So that `in` finds whole words, however they are laid out."""
    return f" {' '.join(piece for piece in _pieces(text) if not piece.isspace())} "
