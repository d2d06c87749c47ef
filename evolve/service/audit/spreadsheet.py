"""Rows as CSV (RFC 4180) in which no cell is a formula."""

import csv
import io
import re
from collections.abc import Iterable, Iterator

from evolve.wording import visible

# Where lists are written with `;`, a spreadsheet also starts a cell after one, or after a line break.
FORMULA = re.compile(r"(?:\A(?=\s*[-=+@\uff0d\uff1d\uff0b\uff20])|(?<=[;\n])(?=\"*[-=+@]))")


def csv_lines(rows: Iterable[Iterable[object]]) -> Iterator[str]:
    for row in rows:
        line = io.StringIO()
        csv.writer(line).writerow(_as_text(cell) if isinstance(cell, str) else cell for cell in row)
        yield line.getvalue()


def _as_text(cell: str) -> str:
    """Control characters are spelled out too, since CSV is also printed to terminals."""
    return FORMULA.sub("'", "\n".join(map(visible, cell.replace("\r\n", "\n").split("\n"))))
