"""Durations such as `90s` and `1.5h`."""

import re

from evolve.spec.values import WHITE_SPACE

_UNIT_MS = {"ms": 1, "s": 1000, "m": 60_000, "h": 3_600_000, "d": 86_400_000}
_LONGEST_MS = 100 * 365 * _UNIT_MS["d"]


def duration_ms(text: str) -> float:
    """Raises ValueError, saying what is wrong with the text."""
    match = re.fullmatch(r"([0-9]+(?:\.[0-9]+)?)(ms|s|m|h|d)", text.strip(WHITE_SPACE))
    if not match:
        raise ValueError("is not a duration")
    milliseconds = float(match[1]) * _UNIT_MS[match[2]]
    if milliseconds > _LONGEST_MS:
        raise ValueError("is longer than 100 years")
    return milliseconds
