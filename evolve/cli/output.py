"""Everything that the command line prints passes through here, so users' text always stays text."""

import os
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import accumulate
from typing import Literal, TextIO

import msgspec

from evolve.errors import LoopydError
from evolve.wording import visible

NARROWEST_COLUMN = 20

Style = Literal["bold", "dim", "red", "green", "yellow", "cyan", "inverse"]
CODES: dict[Style, str] = {
    "bold": "1",
    "dim": "2",
    "red": "1;31",
    "green": "1;32",
    "yellow": "1;33",
    "cyan": "36",
    "inverse": "7",
}


class Styled(msgspec.Struct, frozen=True):
    text: str
    style: Style


Cell = str | Styled
Line = Sequence[Cell]


def on_terminal() -> bool:
    return sys.stdout.isatty()


def say(*cells: Cell, to: TextIO | None = None) -> None:
    stream = to or sys.stdout
    coloured = stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    stream.write("".join(_painted(cell, coloured) for cell in cells) + "\n")


def say_lines(lines: Iterable[Line], to: TextIO | None = None) -> None:
    for line in lines:
        say(*line, to=to)


def plain(texts: Iterable[str]) -> Iterator[Line]:
    return ((text,) for text in texts)


def say_fields(*fields: Cell) -> None:
    """A line for scripts. A tab inside a field is escaped, so the columns hold."""
    sys.stdout.write("\t".join(_painted(field, False) for field in fields) + "\n")


def say_table(header: Sequence[str], rows: Iterable[Line], empty: str, *, clip: bool = False) -> None:
    """Aligned on a terminal, where `clip` cuts the last column to fit; otherwise bare rows with tabs."""
    if not on_terminal():
        for row in rows:
            say_fields(*row)
    elif rows := list(rows):
        lines = aligned([[Styled(title.upper(), "dim") for title in header], *rows])
        say_lines(map(_clipped, lines) if clip else lines)
    else:
        say(empty)


def aligned(rows: Sequence[Line]) -> Iterator[Line]:
    widths = [[_width(cell) for cell in row] for row in rows]
    columns = [max(column) for column in zip(*widths, strict=True)]
    for row, own in zip(rows, widths, strict=True):
        last = max((index for index, width in enumerate(own) if width), default=0)
        padded = ((row[index], " " * (columns[index] - own[index] + 2)) for index in range(last))
        yield [*(part for pair in padded for part in pair), row[last]]


def indented(line: Line) -> Line:
    return ("  ", *line) if any(line) else ()


def section(title: str, lines: Iterable[Line]) -> Iterator[Line]:
    for index, line in enumerate(lines):
        if index == 0:
            yield ()
            yield (Styled(title, "bold"),)
        yield indented(line)


def say_json(value: object, *, indent: int = 2) -> None:
    sys.stdout.write(_json(value, indent) + "\n")


def say_json_list(values: Iterable[object]) -> None:
    """One value a line, as they come, so that a long list is never held whole."""
    opening = "[\n"
    for value in values:
        sys.stdout.write(opening + _json(value, 0))
        opening = ",\n"
    sys.stdout.write("\n]\n" if opening == ",\n" else "[]\n")


def complain(message: str) -> None:
    with suppress(OSError):  # The complaint may be about stdout itself.
        sys.stdout.flush()
    say("loopyd: ", message, to=sys.stderr)


def explain(error: LoopydError) -> None:
    complain(error.message)
    say_lines(map(indented, plain(error.details)), to=sys.stderr)
    if error.hint:
        say_help(error.hint)


def say_help(hint: str) -> None:
    say(Styled("  help: ", "cyan"), hint, to=sys.stderr)


@contextmanager
def progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """A counter on a terminal's stderr, for work that turns out to be long."""
    watched, due = sys.stderr.isatty(), time.monotonic() + 0.3

    def update(done: int, total: int) -> None:
        nonlocal due
        if watched and time.monotonic() > due:
            due = time.monotonic() + 0.1
            print(f"\r{label} {done:,} of {total:,}", end="", file=sys.stderr, flush=True)

    first_due = due
    try:
        yield update
    finally:
        if due != first_due:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)


def when(milliseconds: int | None) -> str:
    """UTC, as in the SQL views."""
    return time.strftime("%Y-%m-%d %H:%M:%S", time.gmtime(milliseconds // 1000)) if milliseconds else "?"


def _clipped(line: Line) -> Line:
    import shutil

    *start, last = line
    room = max(NARROWEST_COLUMN, shutil.get_terminal_size().columns - sum(map(_width, start)))
    if _width(last) <= room:
        return line
    text = _painted(last, False)
    fitting = sum(end < room for end in accumulate(map(_width, text)))
    return (*start, f"{text[:fitting]}…")


def _width(cell: Cell) -> int:
    """In a terminal's columns: two for an East Asian character or an emoji, and none for a combining mark."""
    text = _painted(cell, False)
    if text.isascii():
        return len(text)
    from unicodedata import category, east_asian_width

    spacing = (each for each in text if category(each) not in ("Mn", "Me"))
    return sum(2 if east_asian_width(each) in ("W", "F") else 1 for each in spacing)


def _painted(cell: Cell, coloured: bool) -> str:
    if isinstance(cell, str):
        return visible(cell)
    return f"\x1b[{CODES[cell.style]}m{visible(cell.text)}\x1b[0m" if coloured else visible(cell.text)


def _json(value: object, indent: int) -> str:
    encoded = msgspec.json.encode(value)
    text = (msgspec.json.format(encoded, indent=indent) if indent else encoded).decode()
    return re.sub(r"[^\x00-\x7e]", _json_escape, text)  # JSON escapes only the ASCII controls by itself.


def _json_escape(match: re.Match[str]) -> str:
    if match[0].isprintable():
        return match[0]
    units = match[0].encode("utf-16-be").hex(" ", 2).split()
    return "".join(f"\\u{unit}" for unit in units)
