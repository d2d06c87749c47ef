"""A cache for parsers of short texts."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import TypeVar

_Parsed = TypeVar("_Parsed")
_LONGEST_CACHED = 2048


def cached_if_short(parse: Callable[[str], _Parsed]) -> Callable[[str], _Parsed]:
    """A plain `lru_cache` would let long texts fill a server's memory."""
    remembered = lru_cache(maxsize=1024)(parse)

    @wraps(parse)
    def cached(text: str) -> _Parsed:
        return remembered(text) if len(text) <= _LONGEST_CACHED else parse(text)

    return cached
