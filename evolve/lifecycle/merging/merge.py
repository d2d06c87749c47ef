"""A three-way merge of specs that keeps comments and layout.

With `budget: { tokens: 9, usd: 4 }` as the base, `tokens: 5` installed and `usd: 2` in the draft, each side
edits a piece of the line that the other leaves alone, so both edits are applied to the base's text. That is
freer than a merge of whole lines, so the result is then read as YAML and held against what each side meant.
"""

import re
from collections.abc import Iterator, Sequence

from evolve.lifecycle.merging import conflicts
from evolve.lifecycle.merging.agreement import disagreements
from evolve.lifecycle.merging.edits import TextEdit, edits, lines
from evolve.lifecycle.merging.line_ends import plain, saved_like
from evolve.spec.problems import Problem
from evolve.spec.reading.builder import read_tree
from evolve.spec.reading.tree import Node

_TOKEN = r"""(?x)
      "(?>(?:[^"\\]|\\.)*)"? | '[^']*+'?                            # a quoted string
    | \s++(?:\#.*)?                                                 # space, and any comment after it
    | [{}\[\],]
    | (?>(?: [^\s{}\[\],] | \s++(?=[^{}\[\],\#"']) )+)              # `key: value`, or a plain value
"""
_KEY = r"""["']?[\w-]++["']?:\x20"""
_IN_FLOW = rf"""(?x)
      \ *+ (?>(?:-\ ++)*) (?:{_KEY}\ *+)? [{{\[]                    # the line opens a flow collection
    | \ *+ {_KEY} .* ,\ *+ (?:{_KEY}|$)                             # or goes on with one
"""


def merged(base: bytes, installed: bytes, draft: bytes, way_out: str) -> bytes:
    """The installed spec with the draft's change, saved as the installed one is. A conflict is refused."""
    texts = was, ours, theirs = plain(base), plain(installed), plain(draft)
    if theirs in (was, ours):
        return installed
    if ours == was:
        return saved_like(installed, theirs)
    our_edits, their_edits = edits(was, ours, _pieces), edits(was, theirs, _pieces)
    meetings = list(_meetings(our_edits, their_edits))
    if overlaps := [(one, other) for one, other in meetings if one.overlaps(other)]:
        raise conflicts.of_edits(texts, overlaps, way_out, _read(theirs)[1])

    result = _applied(was, our_edits, their_edits)
    tree, problems = _read(result)
    # Both sides add something at one place. That is unambiguous only if the order means nothing.
    if meetings and (problems or _read(_applied(was, their_edits, our_edits))[0].value != tree.value):
        raise conflicts.of_edits(texts, meetings, way_out)
    sides = [_read(text) for text in texts]
    # A side that is not YAML has no meaning to keep, and the comparator will say what is wrong with it.
    if not any(faults for _, faults in sides):
        if problems:
            raise conflicts.of_problem(texts, result, problems[0], way_out)
        if found := list(disagreements(sides[0][0], sides[1][0], sides[2][0], tree)):
            raise conflicts.of_nodes(texts, found, way_out)
    return saved_like(installed, result)


def _pieces(text: str) -> list[str]:
    """What two people may edit apart: a line's indent, content and comment, and entries in flow style."""
    pieces = []
    for line in lines(text):
        content = line.removesuffix("\n")
        tokens = re.findall(_TOKEN, content)
        if not re.match(_IN_FLOW, content):
            indent, end = (bool(tokens) and tokens[side][0].isspace() for side in (0, -1))
            inner = slice(indent, max(indent, len(tokens) - end))
            tokens[inner] = ["".join(tokens[inner])]
        pieces += [*tokens, line[len(content) :]]
    return [piece for piece in pieces if piece]


def _meetings(ours: Sequence[TextEdit], theirs: Sequence[TextEdit]) -> Iterator[tuple[TextEdit, TextEdit]]:
    """Edits that differ, and overlap or add at the same place. Two that only delete never differ."""
    first = 0
    for one in ours:
        while first < len(theirs) and theirs[first].end < one.start:
            first += 1
        for index in range(first, len(theirs)):
            other = theirs[index]
            if other.start > one.end:
                break
            meet = one.overlaps(other) or one.start == one.end == other.start == other.end
            if meet and one.effect != other.effect and (one.text or other.text):
                yield one, other


def _applied(base: str, first: Sequence[TextEdit], second: Sequence[TextEdit]) -> str:
    """Where both add at one place, `first` comes first, unless the other's lines are indented further.

    Those go on with what stands above them, as a prompt's new last line does beside a new step.
    """
    parts, done = [], 0
    effects = dict.fromkeys(edit.effect for edit in (*first, *second))
    for start, end, text in sorted(effects, key=lambda effect: (*effect[:2], -_depth(effect[2]))):
        parts += [base[done:start], text]
        done = max(done, end)
    return "".join((*parts, base[done:]))


def _depth(text: str) -> int:
    """The indentation of the first of these lines that is neither blank nor a comment."""
    first = text.endswith("\n") and re.search(r"(?m)^ *+(?=[^\s#])", text)
    return len(first[0]) if first else 0


def _read(text: str) -> tuple[Node, list[Problem]]:
    return read_tree(text.encode(errors="surrogateescape"))
