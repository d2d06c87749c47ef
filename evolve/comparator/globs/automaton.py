"""A set of globs as one automaton, whose states are the bits of an integer."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, count


def tokens(glob: str) -> list[str]:
    return re.findall(r"(?s)\*\*/|\*\*|.", glob)


class Automaton:
    def __init__(self, patterns: Iterable[str]) -> None:
        self._literal: dict[str, int] = defaultdict(int)
        self._letter_at: dict[int, str] = {}
        self._one = self._star = self._anything = self._folders = self._final = 0
        start = position = 0
        for pattern in patterns:
            start |= 1 << position
            for token in tokens(pattern):
                position = self._add(token, position)
            self._final |= 1 << position
            position += 1
        self.size = position
        self.start = self._closure(start)

    def _add(self, token: str, position: int) -> int:
        bit = 1 << position
        if token == "**/":
            self._folders |= bit
            return self._add("/", self._add("**", position + 1))
        if token == "**":
            self._anything |= bit
        elif token == "*":
            self._star |= bit
        elif token == "?":
            self._one |= bit
        else:
            self._literal[token] |= bit
            self._letter_at[position] = token
        return position + 1

    def _closure(self, state: int) -> int:
        optional = self._star | self._anything | self._folders
        while (wider := state | (state & optional) << 1 | (state & self._folders) << 3) != state:
            state = wider
        return state

    def step(self, state: int, letter: str) -> int:
        moved = state & self._literal.get(letter, 0)
        stayed = state & self._anything
        if letter != "/":
            moved |= state & self._one
            stayed |= state & self._star
        return self._closure(moved << 1 | stayed)

    def accepts(self, state: int) -> bool:
        return bool(state & self._final)

    def matches(self, path: str) -> bool:
        state = self.start
        for letter in path:
            state = self.step(state, letter)
        return self.accepts(state)

    def awaited(self, state: int) -> Iterator[str]:
        """The literal letters that can come next."""
        while state:
            lowest = state & -state
            state ^= lowest
            if letter := self._letter_at.get(lowest.bit_length() - 1):
                yield letter

    @cached_property
    def unused_letter(self) -> str:
        letters = chain("xyzqwvkj0123456789", map(chr, count(0x4E00)))
        return next(letter for letter in letters if letter not in self._literal)
