"""The refusal of a merge. Its lines are spec text, so they go in `details`, which no event holds."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from evolve.errors import Refused
from evolve.lifecycle.merging.agreement import Sides
from evolve.lifecycle.merging.edits import TextEdit, line_number, lines
from evolve.spec.problems import Problem

MOST_CONFLICTS = 10
MOST_LINES = 6
WIDEST_LINE = 400
SIDES = ("base", "installed", "proposed")

Conflict = tuple[range, ...]
"""Its line numbers on each of the SIDES."""


def of_edits(
    texts: Sequence[str],
    pairs: Sequence[tuple[TextEdit, TextEdit]],
    way_out: str,
    draft_problems: Sequence[Problem] = (),
) -> Refused:
    base, ours, theirs = texts
    found = (
        (
            _numbers(base, min(one.start, other.start), max(one.end, other.end)),
            _numbers(ours, one.at, one.at + len(one.text)),
            _numbers(theirs, other.at, other.at + len(other.text)),
        )
        for one, other in pairs
    )
    causes = [f"the draft cannot be read: {each.message}; {each.help}" for each in draft_problems[:1]]
    if any(_bare(edit.text) == _bare(base[edit.start : edit.end]) for edit in pairs[0]):
        causes.append("one side only quotes or spaces the line differently, and that is an edit too")
    return _refusal([*causes, *_quoted(texts, found, len(pairs))], way_out)


def of_nodes(texts: Sequence[str], values: Sequence[Sides], way_out: str) -> Refused:
    firsts = ([node.locate((), at_key=True)[0] if node else 0 for node in sides] for sides in values)
    found = (tuple(range(line, line + bool(line)) for line in each) for each in firsts)
    return _refusal([*_reindented(texts), *_quoted(texts, found, len(values))], way_out)


def of_problem(texts: Sequence[str], result: str, problem: Problem, way_out: str) -> Refused:
    line = problem.line or 1
    shown = _side("merged", lines(result), range(max(line - 1, 1), line + 1))
    cause = f"together they are not valid YAML: {problem.message}"
    return _refusal([*_reindented(texts), cause, *shown], way_out)


def _reindented(texts: Sequence[str]) -> list[str]:
    """Lines that one side adds keep their own indentation, so they may not fit the other's."""
    base, *sides = ({line.lstrip(" "): line for line in lines(text) if line.strip()} for text in texts)
    shifted = (sum(side.get(content, line) != line for content, line in base.items()) for side in sides)
    if 2 * max(shifted) <= sum(line.startswith(" ") for line in base.values()):
        return []
    return ["one side is indented differently, and the lines that the other adds do not fit in"]


def _refusal(details: Iterable[str], way_out: str) -> Refused:
    message = "the change conflicts with what has been installed since it was written"
    return Refused("merge-conflict", message, hint=way_out, details=details)


def _bare(text: str) -> str:
    return re.sub(r"""[\s"']""", "", text)


def _numbers(text: str, start: int, end: int) -> range:
    """Nothing between two lines has no line; nothing inside a line has that one."""
    first = line_number(text, start)
    if start == end:
        return range(first, first + (start > 0 and text[start - 1] != "\n"))
    return range(first, line_number(text, end - 1) + 1)


def _quoted(texts: Sequence[str], found: Iterable[Conflict], count: int) -> Iterator[str]:
    sides = [lines(text) for text in texts]
    for index, conflict in enumerate(dict.fromkeys(islice(found, MOST_CONFLICTS)), 1):
        yield f"conflict {index}:"
        for name, text, numbers in zip(SIDES, sides, conflict, strict=True):
            yield from _side(name, text, numbers)
    if count > MOST_CONFLICTS:
        yield "and there are more"


def _side(name: str, text: Sequence[str], numbers: range) -> Iterator[str]:
    for number in numbers[:MOST_LINES]:
        line = "".join(text[number - 1 : number]).removesuffix("\n")
        yield f"  {name:<9} {number:>4} | {line[:WIDEST_LINE]}{'…' * (len(line) > WIDEST_LINE)}"
    if len(numbers) > MOST_LINES:
        yield f"  {name:<9} {'':>4} | and {len(numbers) - MOST_LINES:,} more lines"
    if not numbers:
        yield f"  {name:<9} {'':>4} | (nothing)"
