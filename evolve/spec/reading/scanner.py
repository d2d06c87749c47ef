"""The vendored scanner, brought in line with YAML 1.2 as Loopy's reader applies it.

The original refuses legal tabs, misreads `?` and `:` inside brackets, and lets through indentation that
1.2 forbids. Where it is replaced, it also matches runs of text at once instead of a character at a time.
"""

import re
from typing import Any

from evolve.spec.limits import MAX_NESTING
from evolve.spec.reading import scalars
from evolve.spec.reading.text import Cursor, Mark, Unreadable, tab_indent, too_deep
from evolve.spec.reading.vendored import Scanner, tokens
from evolve.spec.wording import quoted

INDICATORS = "-?:,[]{}#&*!|>'\"%@`.\0"
"""Any other character starts plain text."""
_BLANK = " \t\n\0"
_FLOW_BOUNDARY = _BLANK + ",[]{}"
_GAP = re.compile(r"(?>(?:[ \t\n]++|#[^\n\0]*+)*)")
_QUOTE_IT = "put the text in quotes"


class CoreScanner(Scanner):  # type: ignore[misc]
    scanner_processing_version = (1, 2)
    reader: Cursor = None  # type: ignore[assignment]  # hides a slow property

    def __init__(self, text: str) -> None:
        self.reader = Cursor(text)
        super().__init__()
        self._gap_start = 0
        """Where the white space before the next token starts."""
        self._json_like_end = -1
        """Where the last quoted scalar or bracket ended: a `:` after one needs no space."""
        self._tab_before = -1
        """The start of the last token with a tab before it."""
        self._property_end = -1
        """Where the last anchor or tag ended."""

    def scan_to_next_token(self) -> None:
        cursor = self.reader
        text, start = cursor.text, cursor.index
        self._gap_start = start
        if text[start] not in " \t\n#":
            return
        if text[start] == " " and cursor.column and text[start + 1] not in " \t\n#":  # as after most colons
            cursor.forward()
            return
        if text[start] == "#" and cursor.column and text[start - 1] not in _BLANK:
            raise Unreadable("a comment needs a space before its `#`", "add the space", cursor.get_mark())
        gap = scalars.matched(_GAP, text, start)
        starts_line = "\n" in gap or not cursor.column
        cursor.forward(len(gap))
        before = gap.rpartition("\n")[2]
        if "\t" in before:
            self._tab_before = cursor.index
        if starts_line and (cursor.index < cursor.length or start != self._json_like_end):
            self._start_line(scalars.indentation(before))
            if start == self._property_end and self.flow_context[-1:] == ["["] and cursor.peek() == ",":
                message = "the anchor or tag before this `,` has no value, which Loopy's reader refuses"
                raise Unreadable(message, "write the value, or `null`", cursor.get_mark())

    def _start_line(self, spaces: int) -> None:
        cursor = self.reader
        if not self.flow_context:
            self.allow_simple_key = True
            # A tab may follow the indentation but not be part of it. JSON has none, so it may use tabs.
            if spaces <= self.indent or not (spaces or cursor.peek() in "[{"):
                self._refuse_tab(cursor.index, cursor.get_mark())
            return
        closes_outermost = len(self.flow_context) == 1 and cursor.peek() in "]}"  # may align with its key
        if cursor.index < cursor.length and spaces + closes_outermost <= self.indent:
            help = "close the bracket on an earlier line, or indent this one further with spaces"
            raise Unreadable("a `[` or `{` is still open at this indentation", help, cursor.get_mark())

    def _refuse_tab(self, index: int, mark: Mark) -> None:
        if index == self._tab_before and not self.flow_context:
            raise tab_indent(mark)

    def _stands_alone(self) -> bool:
        return self.reader.peek(1) in (_FLOW_BOUNDARY if self.flow_context else _BLANK)

    def check_value(self) -> bool:
        return self._stands_alone() or (self._gap_start == self._json_like_end and bool(self.flow_context))

    # The originals also take U+0085, U+2028 and U+2029 for line breaks, as YAML 1.1 did.
    def check_document_start(self) -> bool:
        return not self.reader.column and scalars.is_document_marker(self.reader.text, self.reader.index)

    check_document_end = check_document_start

    def check_key(self) -> bool:
        return self.reader.peek(1) in _BLANK

    check_block_entry = check_key

    def check_plain(self) -> bool:
        character = self.reader.peek()
        if self.flow_context and scalars.is_document_marker(self.reader.text, self.reader.index):
            raise Unreadable("a document marker is inside brackets", _QUOTE_IT, self.reader.get_mark())
        if (
            character == "."
            or character not in INDICATORS
            or (character in "-?:" and not self._stands_alone())
        ):
            return True
        if self.reader.prefix(3) == "```":
            raise Unreadable(
                "a Markdown fence is not YAML", "remove both fence lines", self.reader.get_mark()
            )
        raise Unreadable(f"text cannot start with {quoted(character)}", _QUOTE_IT, self.reader.get_mark())

    def save_possible_simple_key(self) -> None:
        super().save_possible_simple_key()
        if self.allow_simple_key and self.reader.index == self._tab_before:
            self.possible_simple_keys[self.flow_level].after_tab = True
            if self.reader.peek() in "&!":
                self._refuse_tab(self.reader.index, self.reader.get_mark())

    def fetch_value(self) -> None:
        key = self.possible_simple_keys.get(len(self.flow_context))
        if key is None and self.allow_simple_key:
            self._refuse_tab(self.reader.index, self.reader.get_mark())
        elif hasattr(key, "after_tab"):
            self._refuse_tab(self._tab_before, key.mark)
        super().fetch_value()

    def fetch_key(self) -> None:
        self._refuse_tab(self.reader.index, self.reader.get_mark())
        super().fetch_key()

    def fetch_block_entry(self) -> None:
        self._refuse_tab(self.reader.index, self.reader.get_mark())
        super().fetch_block_entry()

    def fetch_flow_collection_start(self, token_type: type, to_push: str) -> None:
        if len(self.flow_context) >= MAX_NESTING:
            raise too_deep(self.reader.get_mark())
        super().fetch_flow_collection_start(token_type, to_push)

    def fetch_flow_collection_end(self, token_type: type) -> None:
        super().fetch_flow_collection_end(token_type)
        self._json_like_end = self.reader.index

    def scan_plain(self) -> Any:
        start = self.reader.get_mark()
        value = scalars.plain(self.reader, self.indent, bool(self.flow_context))
        return tokens.ScalarToken(value, True, start, start)

    def scan_flow_scalar(self, style: str) -> Any:
        start = self.reader.get_mark()
        value = scalars.quoted_text(self.reader, self.indent, self.ESCAPE_REPLACEMENTS)
        self._json_like_end = self.reader.index
        return tokens.ScalarToken(value, False, start, start, style)

    def scan_block_scalar(self, style: str) -> Any:
        start = self.reader.get_mark()
        if start.column <= self.indent:
            raise Unreadable(f"this `{style}` is not indented enough", "put it on the line of its key", start)
        return tokens.ScalarToken(scalars.block(self.reader, self.indent), False, start, start, style)

    def scan_anchor(self, token_type: type) -> Any:
        help = f"name an anchor with letters and digits, then a space; or {_QUOTE_IT}"
        ends = r"[ \t\n\0,\]}]" if self.flow_context else r"[ \t\n\0]"
        match, start = self._take(rf"[&*]([^ \t\n\0,\[\]{{}}]++)(?<!:)(?={ends})", "anchor or alias", help)
        if token_type is tokens.AnchorToken:
            self._property_end = self.reader.index
        return token_type(match[1], start, self.reader.get_mark())

    def scan_tag(self) -> Any:
        help = f"remove the tag, or {_QUOTE_IT}"
        name = "(str|int|float|bool|null|map|seq)"
        pattern = rf"(?:!!{name}|!<tag:yaml\.org,2002:{name}>|!)(?=[ \t\n\0])"
        match, start = self._take(pattern, "tag of the core schema", help)
        self._property_end = self.reader.index
        return tokens.TagToken((None, match[1] or match[2] or "!"), start, self.reader.get_mark())

    def scan_directive(self) -> Any:
        help = "remove the line: only `%YAML 1.2` is allowed"
        _, start = self._take(r"%YAML[ \t]+1\.2(?=[ \t\n])", "directive", help)
        return tokens.DirectiveToken("YAML", (1, 2), start, start)

    def _take(self, pattern: str, what: str, help: str) -> tuple[re.Match[str], Mark]:
        cursor = self.reader
        start = cursor.get_mark()
        match = re.compile(pattern).match(cursor.text, cursor.index)
        if not match:
            written = re.split(r"[\n\0]", cursor.prefix(24))[0]
            raise Unreadable(f"{quoted(written)} is not an accepted {what}", help, start)
        cursor.forward(len(match[0]))
        return match, start
