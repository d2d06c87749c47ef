"""Exact questions about globs: is there a path that these match and those do not?

A set of globs is an automaton whose states are bits of one integer. The search walks several in step.
"""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, count

_TOKEN = re.compile(r"\*\*/|\*\*|.", re.DOTALL)
_EXAMPLES = {"**/": "a/", "**": "a/b", "*": "b", "?": "c"}

# A path has no empty, `.` or `..` segment. The state is the segment so far, or a letter once it is a name.
_NAMED = "x"

MAX_SEARCH_STEPS = 60_000


class Undecided(Exception):
    """The search used up its steps."""


class Globs:
    def __init__(self, patterns: Iterable[str]) -> None:
        self.patterns = tuple(patterns)
        self._literal: dict[str, int] = defaultdict(int)
        self._letter_at: dict[int, str] = {}
        self._one = self._star = self._anything = self._folders = self._final = 0
        start = position = 0
        for pattern in self.patterns:
            start |= 1 << position
            for token in _TOKEN.findall(pattern):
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


class PathSearch:
    """Any number of questions, within one allowance of steps."""

    def __init__(self) -> None:
        self._steps = MAX_SEARCH_STEPS

    def find(self, glob: str, outside: Globs, within: Globs | None = None) -> str | None:
        """A path that `glob` and `within` match and `outside` does not, or None if there is none."""
        inside = [Globs([glob]), *([within] if within else [])]
        example = "".join(_EXAMPLES.get(token, token) for token in _TOKEN.findall(glob))
        if _is_path(example) and all(g.matches(example) for g in inside) and not outside.matches(example):
            return example
        return self._shortest(inside, outside)

    def _shortest(self, inside: Sequence[Globs], outside: Globs) -> str | None:
        # Only `inside` chooses letters. Where it takes any, one that `outside` never names is the best try.
        wildcards = (outside.unused_letter, "/")
        cost = 1 + (outside.size + sum(globs.size for globs in inside)) // 2_000
        first = (tuple(globs.start for globs in inside), outside.start, "")
        seen = {first}
        queue = deque([(first, "")])
        while queue:
            (states, avoided, segment), path = queue.popleft()
            walks = list(zip(inside, states, strict=True))
            if segment == _NAMED and not outside.accepts(avoided) and all(g.accepts(s) for g, s in walks):
                return path
            for letter in dict.fromkeys(chain(wildcards, *(g.awaited(s) for g, s in walks))):
                self._spend(cost)
                stepped = tuple(g.step(s, letter) for g, s in walks)
                if not all(stepped) or (longer := _extended(segment, letter)) is None:
                    continue
                if (node := (stepped, outside.step(avoided, letter), longer)) not in seen:
                    seen.add(node)
                    queue.append((node, path + letter))
        return None

    def _spend(self, steps: int) -> None:
        self._steps -= steps
        if self._steps < 0:
            raise Undecided


def _extended(segment: str, letter: str) -> str | None:
    if letter == "/":
        return "" if segment == _NAMED else None
    return segment + letter if letter == "." and segment in ("", ".") else _NAMED


def _is_path(text: str) -> bool:
    return not {"", ".", ".."} & set(text.split("/"))
