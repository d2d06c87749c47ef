"""The vendored parser's events, with its errors in plain words."""

import re
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

from evolve.spec.reading.shortcuts import Entry, QuickScanner, Scalar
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
        """Most nodes have no anchor or tag, and the original tests for those first."""
        token = self.scanner.peek_token()
        if type(token) is tokens.ScalarToken:
            self.state = self.states.pop()
            return Scalar(self.scanner.get_token().start_mark, token.value, token.style)
        if type(token) is tokens.FlowMappingStartToken:
            self.state = self.parse_flow_mapping_first_key
        elif type(token) is tokens.BlockMappingStartToken and block:
            self.state = self.parse_block_mapping_first_key
        else:
            return super().parse_node(block, indentless_sequence)
        return events.MappingStartEvent(None, None, True, token.start_mark)

    def parse_block_mapping_key(self) -> Any:
        if type(self.scanner.peek_token()) is not Entry:
            return super().parse_block_mapping_key()
        self.state = self.parse_block_mapping_key
        return self.scanner.get_token()

    def parse_flow_mapping_key(self, first: bool = False) -> Any:
        if not first and self.scanner.check_token(tokens.FlowEntryToken):
            self.scanner.get_token()
            first = True  # to the original, this says that no comma is due
        if not first or type(self.scanner.peek_token()) is not Entry:
            return super().parse_flow_mapping_key(first)
        self.state = self.parse_flow_mapping_key
        return self.scanner.get_token()


def parse_events(text: str) -> Iterator[Any]:
    """Raises Unreadable."""
    parser = _Parser(text)
    try:
        while parser.state:
            if type(event := parser.state()) is Entry:
                yield from event.scalars
            else:
                yield event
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
