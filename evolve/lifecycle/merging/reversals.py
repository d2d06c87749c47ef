"""Where a draft takes back an earlier change, as one that was written before that change does.

Two sets of edits of the installed text are laid side by side: the draft's, and those that would undo an
activation. If the activation added "Never touch prod.", undoing it deletes those words, and a draft that
deletes or writes over them takes it back.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import islice

from evolve.lifecycle.merging.edits import TextEdit, edits, line_number
from evolve.lifecycle.merging.line_ends import plain
from evolve.spec.durations import duration_ms

MOST_LINES = 20
NEARBY = 200
"""Old words that return among more new characters than this are taken for chance."""

_WORD = r"\w+(?:\.\d\w*)*"


def taken_back(installed: bytes, draft: bytes, earlier: Iterable[bytes | None]) -> Iterator[tuple[int, ...]]:
    """`earlier` is the spec before each activation, newest first, or None where it is lost.

    For each, this gives the installed lines at which the draft undoes what that activation did.
    """
    now = plain(installed)
    change = _Change(now, plain(draft))
    later: dict[tuple[int, int], str] = {}
    for before in earlier:
        # Going back to `before` undoes the later activations too, so their edits are left out.
        undoing = [] if before is None else edits(now, plain(before), _pieces, change.touching)
        starts = (
            undo.start for undo in undoing if change.amounts_to(undo, later.get((undo.start, undo.end)))
        )
        yield tuple(dict.fromkeys(line_number(now, start) for start in islice(starts, MOST_LINES)))
        later |= {(undo.start, undo.end): undo.text for undo in undoing}


class _Change:
    """From the installed spec to the draft."""

    def __init__(self, now: str, draft: str) -> None:
        self._now = now
        self._edits = edits(now, draft, _pieces)
        self._new_words = {word for edit in self._edits for word in re.findall(_WORD, edit.text)}

    def touching(self, other: TextEdit) -> list[TextEdit]:
        first = bisect_left(self._edits, other.start, key=lambda edit: edit.end)
        return self._edits[first : bisect_right(self._edits, other.end, key=lambda edit: edit.start)]

    def amounts_to(self, undo: TextEdit, later: str | None) -> bool:
        """`later` is what this activation left there, if a later one has changed that place since."""
        activated = self._now[undo.start : undo.end]
        if undo.text == later or not (undo.text.strip() or activated.strip()):
            return False  # It changed nothing there, or only the layout.
        touching = self.touching(undo)
        if any(_brings_back(edit, undo) for edit in touching):
            return True
        return later is None and (
            any(_turns_back(edit, undo, activated) for edit in touching) or self._drops(touching, undo)
        )

    def _drops(self, touching: list[TextEdit], undo: TextEdit) -> bool:
        """Whether it deletes any of the words that the activation wrote, or writes over a third of them."""
        lost = 0
        for edit in touching:
            words = re.findall(_WORD, self._now[max(edit.start, undo.start) : min(edit.end, undo.end)])
            gone = [word for word in words if word not in self._new_words]  # The others may only have moved.
            if gone and not edit.text.strip():
                return True
            # A number that is tuned, or `prod` spelled out as `production`, builds on the activation.
            lost += sum(_amount(word) is None and not edit.text.startswith(word) for word in gone)
        return lost > 0 and 3 * lost >= len(re.findall(_WORD, self._now[undo.start : undo.end]))


def _brings_back(edit: TextEdit, undo: TextEdit) -> bool:
    is_near = bool(undo.text.strip()) and len(edit.text) <= 2 * len(undo.text) + NEARBY
    return edit.effect == undo.effect or (is_near and _spaced(undo.text) in _spaced(edit.text))


def _turns_back(edit: TextEdit, undo: TextEdit, activated: str) -> bool:
    """After a limit went from 40 to 30, both 35 and 50 take that back, and 20 does not."""
    was, now, drafted = map(_amount, (undo.text, activated, edit.text))
    if was is None or now is None or drafted is None:
        return False
    return edit.overlaps(undo) and (now - was) * (drafted - now) < 0


def _amount(word: str) -> float | None:
    try:
        return float(word) if word[-1:].isdigit() else duration_ms(word)
    except ValueError:
        return None


def _pieces(text: str) -> list[str]:
    return re.findall(rf"{_WORD}|\s+|.", text)


def _spaced(text: str) -> str:
    """So that `in` finds whole words, however they are laid out."""
    return f" {' '.join(piece for piece in _pieces(text) if not piece.isspace())} "
