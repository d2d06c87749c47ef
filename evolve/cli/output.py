"""Everything that the command line prints passes through here, so users' text always stays text."""

import os
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Literal, TextIO

import msgspec

from evolve.errors import LoopydError
from evolve.wording import visible

NARROWEST_COLUMN = 20

Style = Literal["bold", "dim", "red", "green", "yellow", "cyan"]
CODES: dict[Style, str] = {
    "bold": "1",
    "dim": "2",
    "red": "1;31",
    "green": "1;32",
    "yellow": "1;33",
    "cyan": "36",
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
    stream.write("".join(_painted(cell, coloured) for cell in cells).rstrip(" ") + "\n")


def say_lines(lines: Iterable[Line], to: TextIO | None = None) -> None:
    for line in lines:
        say(*line, to=to)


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


def aligned(rows: Sequence[Line], indent: str = "") -> Iterator[Line]:
    widths = [[len(_painted(cell, False)) for cell in row] for row in rows]
    columns = [max(column) for column in zip(*widths, strict=True)]
    for row, own in zip(rows, widths, strict=True):
        gaps = (" " * (column - width + 2) for column, width in zip(columns, own, strict=True))
        yield [indent, *(part for pair in zip(row, gaps, strict=True) for part in pair)]


def section(title: str, lines: Iterable[Line]) -> Iterator[Line]:
    for index, line in enumerate(lines):
        if index == 0:
            yield ()
            yield (Styled(title, "bold"),)
        yield ("  ", *line)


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
    say_lines((("  ", detail) for detail in error.details), to=sys.stderr)
    if error.hint:
        say(Styled("  help: ", "cyan"), error.hint, to=sys.stderr)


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

    *start, last, _gap = line
    room = max(
        NARROWEST_COLUMN,
        shutil.get_terminal_size().columns - sum(len(_painted(cell, False)) for cell in start),
    )
    text = _painted(last, False)
    return (*start, last if len(text) <= room else f"{text[: room - 1]}…")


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
