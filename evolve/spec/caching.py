"""A cache for parsers: validation, dry runs and gates all parse the same texts."""

from collections.abc import Callable
from typing import TypeVar

from evolve.spec.limits import MAX_SPEC_BYTES

_Parsed = TypeVar("_Parsed")
_ENTRY_SIZE = 32


class _Cache(dict[str, _Parsed]):
    def __init__(self, parse: Callable[[str], _Parsed]) -> None:
        self._parse = parse
        self._size = 0

    def __missing__(self, text: str) -> _Parsed:
        if self._size > MAX_SPEC_BYTES:
            self.clear()
            self._size = 0
        parsed = self[text] = self._parse(text)
        self._size += _ENTRY_SIZE + len(text)
        return parsed


def cached_by_text(parse: Callable[[str], _Parsed]) -> Callable[[str], _Parsed]:
    """Bounded by characters, unlike `lru_cache`: the largest spec fits, and a server's memory stays level."""
    return _Cache(parse).__getitem__
