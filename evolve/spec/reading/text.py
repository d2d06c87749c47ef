"""A file's text, and a cursor over it for the scanner."""

import re

from msgspec import Struct

from evolve.spec.limits import MAX_NESTING, MAX_SPEC_BYTES

END = "\0"
"""What the scanner expects after the last character."""

# Readers disagree on whether a lone carriage return ends a line, and on which byte order marks to skip.
_REFUSED = "[\0\r]|\ufeff(?<![^\n].)"


class Mark(Struct, frozen=True, gc=False):
    """Counted from 0, as the vendored parser does."""

    line: int
    column: int


class Unreadable(Exception):
    """Reading cannot go on past this point."""

    def __init__(self, message: str, help: str, mark: Mark) -> None:
        super().__init__(message)
        self.help = help
        self.mark = mark


def tab_indent(mark: Mark) -> Unreadable:
    return Unreadable("a tab is used for indentation", "indent with spaces", mark)


def too_deep(mark: Mark) -> Unreadable:
    return Unreadable(f"lists and mappings nest more than {MAX_NESTING} deep", "flatten them", mark)


def decode(content: bytes) -> str:
    """The text, with plain line feeds and no byte order mark."""
    if len(content) > MAX_SPEC_BYTES:
        message = f"the file is larger than {MAX_SPEC_BYTES:,} bytes"
        raise Unreadable(message, "move long text or data into a file that a step reads", Mark(0, 0))
    try:
        text = content.decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError as error:
        mark = _mark_after(error.object[: error.start].decode())
        raise Unreadable("the file is not UTF-8", "save it as UTF-8", mark) from None
    if any(character in text for character in "\0\r\ufeff") and (found := re.search(_REFUSED, text)):
        raise Unreadable(*_about(found[0]), _mark_after(text[: found.start()]))
    return text


def _about(character: str) -> tuple[str, str]:
    if character == "\r":
        return "a carriage return has no line feed after it", "save the file with LF or CRLF line ends"
    if character == END:
        return "the file holds a zero byte, so it is not UTF-8 text", "save it as UTF-8"
    return "an invisible byte order mark (U+FEFF) starts this line", "remove it"


def _mark_after(text: str) -> Mark:
    return Mark(text.count("\n"), len(text) - text.rfind("\n") - 1)


class Cursor:
    """Stands in for the vendored reader, which moves one character at a time."""

    encoding = None

    def __init__(self, text: str) -> None:
        self.text = text + END * 4  # the scanner looks up to three characters ahead
        self.length = len(text)
        self.index = self.line = self.column = 0

    def peek(self, offset: int = 0) -> str:
        return self.text[self.index + offset]

    def prefix(self, length: int = 1) -> str:
        return self.text[self.index : self.index + length]

    def forward(self, length: int = 1) -> None:
        start = self.index
        end = self.index = start + length
        last_break = self.text.rfind("\n", start, end)
        if last_break < 0:
            self.column += length
        else:
            self.line += self.text.count("\n", start, end)
            self.column = end - last_break - 1

    def line_end(self, start: int) -> int:
        end = self.text.find("\n", start)
        return self.length if end < 0 else end

    def get_mark(self) -> Mark:
        return Mark(self.line, self.column)
