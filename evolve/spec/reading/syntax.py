"""The vendored parser's events, with its errors in plain words."""

import re
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

from evolve.spec.reading.shortcuts import QuickScanner
from evolve.spec.reading.text import Mark, Unreadable
from evolve.spec.reading.vendored import MarkedYAMLError, Parser, events, tokens

_ALIGN = "line it up with its neighbours, and quote the whole of any text that starts with a quote or bracket"
_EXPLANATIONS = {
    "mapping values are not allowed": (
        "a `:` cannot start a value here",
        "quote text that holds `: `, or line this key up with its neighbours",
    ),
    "could not find expected ':'": ("this line has no `key:`", "add `: ` after the key, or indent the line"),
    "sequence entries are not allowed": (
        "a list cannot start here",
        "start it on a new line, or quote the text",
    ),
    "mapping keys are not allowed": ("a `?` cannot start a key here", "quote the text"),
    "expected <block end>": ("this does not continue the list or mapping above", _ALIGN),
    "expected ',' or ']'": (
        "expected `,` or `]`",
        "close the list, and quote text that holds `${ }` or brackets",
    ),
    "expected ',' or '}'": (
        "expected `,` or `}`",
        "close the mapping, and quote text that holds `${ }` or brackets",
    ),
    "expected the node content": ("a value is missing here", "add it, close the bracket, or quote the text"),
    "expected '<document start>'": ("this does not continue the document above", _ALIGN),
}


class _Parser(Parser):  # type: ignore[misc]
    # Plain attributes in place of properties that ask a loader on every use.
    resolver = SimpleNamespace(processing_version=(1, 2))
    scanner: Any = None

    def __init__(self, text: str) -> None:
        self.scanner = QuickScanner(text)
        super().__init__(None)

    def parse_node(self, block: bool = False, indentless_sequence: bool = False) -> Any:
        """Most nodes are bare scalars, which the original reaches only after testing for all else."""
        if type(self.scanner.peek_token()) is not tokens.ScalarToken:
            return super().parse_node(block, indentless_sequence)
        token, self.state = self.scanner.get_token(), self.states.pop()
        return events.ScalarEvent(None, None, None, token.value, token.start_mark, None, token.style)


def parse_events(text: str) -> Iterator[Any]:
    """Raises Unreadable."""
    parser = _Parser(text)
    try:
        while parser.state:
            yield parser.state()
    except MarkedYAMLError as error:
        raise _explained(error, text) from None
    finally:
        parser.state = None  # it refers back to the parser, which would keep the text until a collection
        parser.states.clear()


def _explained(error: Any, text: str) -> Unreadable:
    mark = error.context_mark if error.context == "while scanning a simple key" else error.problem_mark
    # Pasted from a web page, it looks like a space, and the parser trips on that line or the next.
    first = max(mark.line - 1, 0)
    for number, line in enumerate(text.split("\n")[first : mark.line + 1], start=first):
        if found := re.search(r"(?:^ *-?|:)\xa0", line):
            return Unreadable(
                "a no-break space is not a space", "type a plain one", Mark(number, found.end() - 1)
            )
    if found := re.search(r"(?m)^<{7} ", text):
        mark = Mark(text.count("\n", 0, found.start()), 0)
        return Unreadable("a merge conflict starts here", "keep one side, and remove the markers", mark)
    for start, (message, help) in _EXPLANATIONS.items():
        if error.problem.startswith(start):
            return Unreadable(message, help, mark)
    return Unreadable(error.problem, "correct the YAML here", mark)
