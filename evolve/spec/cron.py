"""Cron schedules of five fields, or six with seconds first."""

import re

from msgspec import Struct

from evolve.spec.values import WHITE_SPACE
from evolve.spec.wording import quoted

_FIELDS = (
    ("second", 0, 59),
    ("minute", 0, 59),
    ("hour", 0, 23),
    ("day", 1, 31),
    ("month", 1, 12),
    ("weekday", 0, 7),
)
_ITEM = r"(?:\*|([0-9]{1,9})(?:-([0-9]{1,9}))?)(?:/([0-9]{1,9}))?"


class Cron(Struct, frozen=True):
    seconds: frozenset[int]
    minutes: frozenset[int]
    hours: frozenset[int]
    days: frozenset[int]
    months: frozenset[int]
    weekdays: frozenset[int]
    """Sunday is 0, also where it was written as 7."""
    either_day: bool
    """Neither day field starts with `*`, so cron fires when either matches, not only when both do."""


def parse_cron(text: str) -> Cron:
    """Raises ValueError, saying what is wrong with the text."""
    fields = re.findall(r"[^ \t\r\n]+", text.strip(WHITE_SPACE))
    if len(fields) not in (5, 6):
        raise ValueError(f"a cron schedule has 5 fields, or 6 with seconds first, not {len(fields)}")
    if len(fields) == 5:
        fields.insert(0, "0")
    seconds, minutes, hours, days, months, weekdays = (
        frozenset(value for item in dict.fromkeys(field.split(",")) for value in _values(item, *bounds))
        for field, bounds in zip(fields, _FIELDS, strict=True)
    )
    either_day = not (fields[3].startswith("*") or fields[5].startswith("*"))
    return Cron(seconds, minutes, hours, days, months, frozenset(day % 7 for day in weekdays), either_day)


def _values(item: str, name: str, lowest: int, highest: int) -> range:
    match = re.fullmatch(_ITEM, item)
    if not match:
        raise ValueError(f"the {name} {quoted(item)} is not `*`, a number or a range")
    first, last, step = match.groups()
    start = int(first or lowest)
    stop = int(last or (first if first and not step else highest))  # `5/15` runs from 5 to the end
    if not (lowest <= start <= highest and lowest <= stop <= highest):
        raise ValueError(f"the {name} {quoted(item)} is not within {lowest}-{highest}")
    if start > stop:
        split = f"{start}-{highest},{lowest}-{stop}"
        raise ValueError(
            f"schedulers differ on the {name} {quoted(item)}, which runs backwards: use `{split}`"
        )
    if step and int(step) == 0:
        raise ValueError(f"the {name} {quoted(item)} has a step of 0")
    return range(start, stop + 1, int(step or 1))
