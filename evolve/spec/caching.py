"""Caches for parsers: validation, dry runs and gates all parse the same texts."""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

from evolve.spec.limits import MAX_SPEC_BYTES

_Parsed = TypeVar("_Parsed")
_ENTRY_SIZE = 32
_ORDINARY_FILE_BYTES = 64 * 1024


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


def cached_by_file(read: Callable[[bytes], _Parsed]) -> Callable[[bytes], _Parsed]:
    """Remembers a few ordinary files, so that a server reads a base once and its memory stays bounded."""
    remembered = lru_cache(maxsize=16)(read)
    return lambda content: remembered(content) if len(content) <= _ORDINARY_FILE_BYTES else read(content)
