"""The lines of the two files that a change or a finding points to."""

import re

from msgspec import Struct

from evolve.comparator.evidence import Finding
from evolve.comparator.excerpts import arrow, excerpts, word_changes
from evolve.comparator.objections import Objection
from evolve.comparator.specfile import SpecFile
from evolve.comparator.words import shared_start, word_spans
from evolve.spec.paths import Path
from evolve.spec.reading.tree import Node

_ROOM_FOR_WORDS = 1200


class Location(Struct, frozen=True):
    label: str
    line: int | None
    column: int | None
    base_line: int | None


def locate(candidate: SpecFile, path: Path | None, base: SpecFile | None, base_path: Path | None) -> Location:
    """Something that was deleted, even where a default takes its place, has only a line in the base."""
    new, depth = candidate.document.tree.nearest(path or ())
    old, base_depth = base.document.tree.nearest(base_path or ()) if base else (new, 0)
    is_deleted = len(base_path or ()) - base_depth < len(path or ()) - depth and base_depth > 0
    line, column = candidate.document.locate(path) if path and depth and not is_deleted else (None, None)
    base_line = base.document.locate(base_path)[0] if base and base_path and base_depth else None
    if base and line and base_line and isinstance(old.value, str) and isinstance(new.value, str):
        letters = shared_start("".join(old.value.split()), "".join(new.value.split()))
        if old.value.split() != new.value.split():
            base_line, (line, column) = _letter(base, old, letters)[0], _letter(candidate, new, letters)
    label = (
        base.document.label(base_path or ())
        if base and path is None
        else candidate.document.label(path or ())
    )
    return Location(label, line, column, base_line)


def _letter(file: SpecFile, text: Node, letters: int) -> tuple[int, int]:
    """The line of a text on which this many of its letters have passed. White space does not count."""
    letters = min(letters, len("".join(text.value.split())) - 1)
    first, column = (each - 1 for each in text.locate(()))
    opening = re.sub(r"^(?:[&!]\S*\s+)*", "", "".join(file.lines[first : first + 1])[column:])
    style = opening[:1]
    for number in range(first, len(file.lines)):
        line = file.lines[number]
        if number == first:
            line = "" if style in ("|", ">") else opening.removeprefix(style if style in "'\"" else "")
        if style == '"':
            line = re.sub(r"\\(?:([nrt ]|$)|x..|u....|U........|.)", lambda m: "x" * (m[1] is None), line)
        letters -= len("".join((line.replace("''", "'") if style == "'" else line).split()))
        if letters < 0 and number > first:
            return number + 1, len(file.lines[number]) - len(file.lines[number].lstrip()) + 1
        if letters < 0 or style == "*":
            break
    return first + 1, column + 1


def finding_of(objection: Objection, candidate: SpecFile, base: SpecFile | None) -> Finding:
    location = locate(candidate, objection.path, base, objection.base_path)
    before, after = objection.before, objection.after
    short_before, short_after = excerpts(before or "", after or "")
    is_edited = (
        before and after and any(span.kind == "same" for span in word_spans(short_before, short_after))
    )
    return Finding(
        path=objection.label or location.label,
        message=objection.message or arrow(before or "nothing", after or "nothing"),
        before=None if before is None else short_before,
        after=None if after is None else short_after,
        witness=objection.witness,
        help=objection.help,
        line=location.line,
        column=location.column,
        base_line=location.base_line,
        movement=objection.movement,
        words=word_changes(before or "", after or "", _ROOM_FOR_WORDS) if is_edited else (),
    )
