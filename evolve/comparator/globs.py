"""Exact questions about globs: is there a path that these match and those do not?"""

import re
from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, count

from evolve.analysis.conditions.allowance import Allowance
from evolve.analysis.conditions.search import positions

STEPS_A_QUESTION = 20_000
STEPS_IN_ALL = 300_000
_BITS_A_STEP = 4_000

_EXAMPLES = {"**/": "a/", "**": "a/b", "*": "b", "?": "c"}
_LAST_LETTER = "\U0010ffff"
# A path has no empty, `.` or `..` segment. The state is the segment so far, or a letter once it is a name.
_NAMED = "x"


def _tokens(glob: str) -> list[str]:
    return re.findall(r"(?s)\*\*/|\*\*|.", glob)


class Automaton:
    """A set of globs as one automaton, whose states are the bits of an integer."""

    def __init__(self, patterns: Iterable[str]) -> None:
        self._literal: dict[str, int] = defaultdict(int)
        self._letter_at: dict[int, str] = {}
        self._one = self._star = self._anything = self._folders = self._final = 0
        start = position = 0
        for pattern in patterns:
            start |= 1 << position
            for token in _tokens(pattern):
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
        return filter(None, map(self._letter_at.get, positions(state)))

    @cached_property
    def unused_letter(self) -> str:
        letters = chain("xyzqwvkj0123456789", map(chr, count(0x4E00)))
        return next(letter for letter in letters if letter not in self._literal)


class GlobSet:
    """Globs by their literal start, so that a question involves only those that could share a path."""

    def __init__(self, patterns: Iterable[str]) -> None:
        self._by_start: dict[str, dict[str, None]] = defaultdict(dict)
        for pattern in patterns:
            self._by_start[_literal_start(pattern)][pattern] = None
        self._starts = sorted(self._by_start)
        self._lengths = sorted({len(start) for start in self._starts})

    def __contains__(self, glob: str) -> bool:
        return glob in self._by_start.get(_literal_start(glob), ())

    def near(self, glob: str) -> tuple[str, ...]:
        start = _literal_start(glob)
        shorter = (start[:length] for length in self._lengths[: bisect_left(self._lengths, len(start))])
        longer = self._starts[
            bisect_left(self._starts, start) : bisect_left(self._starts, start + _LAST_LETTER)
        ]
        return tuple(pattern for each in (*shorter, *longer) for pattern in self._by_start.get(each, ()))


class PathSearch:
    """Any number of questions, within one allowance of steps."""

    def __init__(self) -> None:
        self._allowance = Allowance(STEPS_IN_ALL)
        self._automata: dict[tuple[str, ...], Automaton] = {}

    def find(self, glob: str, outside: GlobSet, within: GlobSet | None = None) -> str | None:
        """A path that `glob` and `within` match and `outside` does not, if any. Raises Exhausted."""
        if glob in outside:
            return None
        allowance = Allowance(STEPS_A_QUESTION, self._allowance)
        allowance.spend()
        inside = [self._automaton((glob,)), *([self._automaton(within.near(glob))] if within else [])]
        avoided = self._automaton(outside.near(glob))
        cost = 1 + sum(each.size for each in (*inside, avoided)) // _BITS_A_STEP

        def shows(path: str) -> bool:
            allowance.spend(cost * len(path))
            return _is_path(path) and all(each.matches(path) for each in inside) and not avoided.matches(path)

        if shows(example := "".join(_EXAMPLES.get(token, token) for token in _tokens(glob))):
            return example
        shortest = _shortest(inside, avoided, lambda: allowance.spend(cost))
        plainer = shortest and shortest.replace("/.", "/b.")
        return plainer if plainer and shows(plainer) else shortest

    def _automaton(self, patterns: tuple[str, ...]) -> Automaton:
        self._allowance.spend(len(patterns) // 16)
        if patterns not in self._automata:
            size = sum(map(len, patterns))
            self._allowance.spend(size // 4 * (1 + size // (4 * _BITS_A_STEP)))
            self._automata[patterns] = Automaton(patterns)
        return self._automata[patterns]


def _shortest(inside: Sequence[Automaton], outside: Automaton, spend: Callable[[], None]) -> str | None:
    """A breadth-first walk of all the automata in step."""
    # Only `inside` chooses letters. Where it takes any, one that `outside` never names is the best try.
    wildcards = (outside.unused_letter, "/")
    first = (tuple(each.start for each in inside), outside.start, "")
    seen = {first}
    queue = deque([(first, "")])
    while queue:
        (states, avoided, segment), path = queue.popleft()
        walks = list(zip(inside, states, strict=True))
        if segment == _NAMED and not outside.accepts(avoided) and all(a.accepts(s) for a, s in walks):
            return path
        for letter in dict.fromkeys(chain(wildcards, *(a.awaited(s) for a, s in walks))):
            spend()
            stepped = tuple(a.step(s, letter) for a, s in walks)
            if not all(stepped) or (longer := _extended(segment, letter)) is None:
                continue
            if (node := (stepped, outside.step(avoided, letter), longer)) not in seen:
                seen.add(node)
                queue.append((node, path + letter))
    return None


def _literal_start(glob: str) -> str:
    return glob.partition("*")[0].partition("?")[0]


def _extended(segment: str, letter: str) -> str | None:
    if letter == "/":
        return "" if segment == _NAMED else None
    return segment + letter if letter == "." and segment in ("", ".") else _NAMED


def _is_path(text: str) -> bool:
    return not {"", ".", ".."} & set(text.split("/"))
