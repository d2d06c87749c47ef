"""A scanner that gives the same tokens in half the time. Scanning is most of the work of reading a spec."""

import re
from collections import deque
from typing import Any

from evolve.spec.reading.scanner import INDICATORS, CoreScanner
from evolve.spec.reading.text import Mark
from evolve.spec.reading.vendored import tokens

_WORD_KEY = re.compile(r"[\w-]{1,100}(?=:[ \n])")
_LONGEST_KEY = 1024
_FETCH_BY_CHARACTER = {
    ",": CoreScanner.fetch_flow_entry,
    "{": CoreScanner.fetch_flow_mapping_start,
    "}": CoreScanner.fetch_flow_mapping_end,
    '"': CoreScanner.fetch_double,
}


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
        return type(self.tokens[0] if self.tokens else self.peek_token()) in choices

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
        colon = Mark(start.line, start.column + len(word))
        self.reader.forward(len(word) + 1)
        key = tokens.ScalarToken(word, True, start, start)
        self.tokens += (tokens.KeyToken(start, start), key, tokens.ValueToken(colon, colon))
        self.allow_simple_key = False

    def stale_possible_simple_keys(self) -> None:
        # The original tests every open bracket's key before every token. None is stale before the oldest.
        oldest = next(iter(self.possible_simple_keys.values()), None)
        if oldest and (oldest.line != self.reader.line or self.reader.index - oldest.index > _LONGEST_KEY):
            super().stale_possible_simple_keys()
