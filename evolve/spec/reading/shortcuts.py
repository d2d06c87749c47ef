"""A scanner that takes the commonest text in larger bites. Scanning is most of the work of reading a spec."""

import re
from collections import deque
from typing import Any

from msgspec import Struct

from evolve.spec.reading import scalars
from evolve.spec.reading.scanner import INDICATORS, CoreScanner
from evolve.spec.reading.text import Mark
from evolve.spec.reading.vendored import tokens

_WORD_KEY = re.compile(r"[\w-]{1,100}(?=:[ \n])")
_BARE_VALUE = re.compile(rf' (?:([^ \t\n{re.escape(INDICATORS)}]|\./)|"[^"\\\n]*+")')
"""The start of plain text, which is its group, or quoted text with nothing to unfold."""
_LONGEST_KEY = 1024
_FETCH_BY_CHARACTER = {
    ",": CoreScanner.fetch_flow_entry,
    "{": CoreScanner.fetch_flow_mapping_start,
    "}": CoreScanner.fetch_flow_mapping_end,
    "[": CoreScanner.fetch_flow_sequence_start,
    "]": CoreScanner.fetch_flow_sequence_end,
    '"': CoreScanner.fetch_double,
}


class Scalar(Struct, gc=False):
    """Stands in for a ScalarEvent, and is quicker to make."""

    start_mark: Mark
    value: str
    style: str | None = None
    tag: None = None
    anchor: None = None


class Entry(tokens.KeyToken):  # type: ignore[misc]
    """`name: text` in a mapping, as one token in place of four."""

    def __init__(self, key: Scalar, value: Scalar) -> None:
        self.start_mark = self.end_mark = key.start_mark
        self.scalars = key, value


class QuickScanner(CoreScanner):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.tokens: deque[Any] = deque(self.tokens)

    def peek_token(self) -> Any:
        if not self.tokens:
            # A token that may yet turn out to be a key is not final, so scan on until none is left.
            while not self.done and (not self.tokens or self.possible_simple_keys):
                self.fetch_more_tokens()
        return self.tokens[0]

    def check_token(self, *choices: type) -> bool:
        return isinstance(self.tokens[0] if self.tokens else self.peek_token(), choices)

    def get_token(self) -> Any:
        if not self.tokens:
            self.peek_token()
        self.tokens_taken += 1
        return self.tokens.popleft()

    def fetch_more_tokens(self) -> None:
        """The commonest tokens skip the original's long chain of tests."""
        cursor = self.reader
        self.scan_to_next_token()
        character = cursor.text[cursor.index]
        fetch = _FETCH_BY_CHARACTER.get(character)
        if character == ":" and self.check_value():
            fetch = CoreScanner.fetch_value
        if character in INDICATORS and not fetch:
            super().fetch_more_tokens()
            return
        if self.possible_simple_keys:
            self.stale_possible_simple_keys()
        if self.indent > cursor.column:
            self.unwind_indent(cursor.column)
        if fetch:
            fetch(self)
        elif not self.allow_simple_key:
            self.tokens.append(self.scan_plain())
        elif cursor.index != self._tab_before and (word := _WORD_KEY.match(cursor.text, cursor.index)):
            self._fetch_word_key(word[0])
        else:
            self.fetch_plain()

    def _fetch_word_key(self, word: str) -> None:
        """`name:` at once. The original scans a scalar, and goes back to mark it as a key at the `:`."""
        if self.possible_simple_keys:
            self.remove_possible_simple_key()
        start = self.reader.get_mark()
        if not self.flow_context and self.add_indent(start.column):
            self.tokens.append(tokens.BlockMappingStartToken(start, start))
        self.allow_simple_key = False
        cursor = self.reader
        bare = _BARE_VALUE.match(cursor.text, cursor.index + len(word) + 1)
        if bare and self.flow_context[-1:] != ["["]:  # in a list, the parser must first open a mapping
            cursor.forward(len(word) + 2)
            self.tokens.append(Entry(Scalar(start, word), self._bare_value(is_plain=bool(bare[1]))))
            return
        colon = Mark(start.line, start.column + len(word))
        cursor.forward(len(word) + 1)
        key = tokens.ScalarToken(word, True, start, start)
        self.tokens += (tokens.KeyToken(start, start), key, tokens.ValueToken(colon, colon))

    def _bare_value(self, *, is_plain: bool) -> Scalar:
        start = self.reader.get_mark()
        if is_plain:
            return Scalar(start, scalars.plain(self.reader, self.indent, bool(self.flow_context)))
        return Scalar(start, self.scan_flow_scalar('"').value, '"')

    def stale_possible_simple_keys(self) -> None:
        # The original tests every open bracket's key before every token. None is stale before the oldest.
        oldest = next(iter(self.possible_simple_keys.values()), None)
        if oldest and (oldest.line != self.reader.line or self.reader.index - oldest.index > _LONGEST_KEY):
            super().stale_possible_simple_keys()
