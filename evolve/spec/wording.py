"""Pieces of messages."""

from collections.abc import Iterable

from evolve.spec.values import Value, is_number, to_text
from evolve.wording import clipped, visible

_LONGEST_QUOTE = 40


def shortened(text: str) -> str:
    """A short, single-line piece of a user's text, with anything unprintable escaped."""
    return clipped(visible(text[: _LONGEST_QUOTE + 1]), _LONGEST_QUOTE)


def quoted(text: str) -> str:
    return f"`{shortened(text)}`"


def described(value: Value) -> str:
    if isinstance(value, str):
        return f"the text {quoted(value)}"
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "a mapping"
    return f"the number {to_text(value)}" if is_number(value) else f"`{to_text(value)}`"


def one_of(choices: Iterable[str]) -> str:
    *others, last = map(quoted, choices)
    return f"{', '.join(others)} or {last}" if others else last


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known word that this one most likely misspells."""
    from difflib import get_close_matches
    from itertools import islice

    # Bounded, since matching is quadratic and a file may hold any number of long names.
    by_spelling = {each[:_LONGEST_QUOTE].lower(): each for each in islice(known, 200)}
    matches = get_close_matches(word[:_LONGEST_QUOTE].lower(), by_spelling, n=1)
    return by_spelling[matches[0]] if matches else None


def suggestion(word: str, known: Iterable[str], otherwise: str) -> str:
    match = nearest(word, known)
    return otherwise if match is None else f"did you mean {quoted(match)}?"
