"""Where a draft takes back an earlier change, as one that was written before that change does."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from evolve.lifecycle.merging.edits import Edit, edits, line_number, plain

MOST_LINES = 20


def taken_back(installed: bytes, draft: bytes, earlier: Iterable[bytes | None]) -> Iterator[tuple[int, ...]]:
    """`earlier` is the spec before each activation, newest first, or None where it is lost.

    For each, this gives the installed lines at which the draft undoes what that activation did.
    """
    now = plain(installed)
    proposed = edits(now, plain(draft), _words)
    seen: set[tuple[int, int, str]] = set()
    for before in earlier:
        # The way back to before an activation, less the way back over the later ones, undoes just that one.
        way_back = [] if before is None else edits(now, plain(before), _words)
        undone = (
            back.start for back in way_back if back.effect not in seen and _is_made(back, proposed, now)
        )
        yield tuple(dict.fromkeys(line_number(now, start) for start in islice(undone, MOST_LINES)))
        seen.update(back.effect for back in way_back)


def _words(text: str) -> list[str]:
    return re.findall(r"\w+(?:\.\d+)*|\s+|.", text)


def _is_made(back: Edit, proposed: Sequence[Edit], now: str) -> bool:
    """Whether the draft brings back the words that went, or drops words that were only added."""
    went = _spaced(back.text)
    for index in range(bisect_left(proposed, back.start, key=lambda edit: edit.end), len(proposed)):
        edit = proposed[index]
        if edit.start > back.end:
            break
        if went.strip() and went in _spaced(edit.text):
            return True
        dropped = "" if went.strip() else now[max(edit.start, back.start) : min(edit.end, back.end)].strip()
        # Other words in the place of only some of them are a further change, and no way back.
        if dropped and (not edit.text.strip() or dropped == now[back.start : back.end].strip()):
            return _spaced(dropped) not in _spaced(edit.text)
    return False


def _spaced(text: str) -> str:
    """So that `in` finds whole words, however they are laid out."""
    return f" {' '.join(word for word in _words(text) if not word.isspace())} "
