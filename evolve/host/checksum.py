"""A journal's lines and their chained checksums, exactly as the JavaScript runtime computes them."""

from collections.abc import Iterator, Mapping
from math import isfinite
from typing import Any, NoReturn

import msgspec

from evolve.hashing import digest
from evolve.spec.values import in_key_order, plain_number, to_double, to_text, utf16

_DIGITS_AS_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)
_TOO_LONG_FOR_A_DOUBLE = b"0" * 16
_sorted_json = msgspec.json.Encoder(order="sorted").encode


def parse_line(line: bytes) -> Any:
    """`JSON.parse` of a line read as UTF-8. Raises ValueError."""
    try:
        if _TOO_LONG_FOR_A_DOUBLE not in line.translate(_DIGITS_AS_ZEROS):
            try:
                return msgspec.json.decode(line)
            except ValueError:
                pass  # JavaScript also takes lone surrogates, broken UTF-8 and numbers out of range
        return _parse_leniently(line)
    except RecursionError:
        raise ValueError("the line nests too deeply") from None


def _parse_leniently(line: bytes) -> Any:
    import json

    text = line.decode(errors="replace")
    return json.loads(text, parse_int=lambda digits: plain_number(float(digits)), parse_constant=_refuse)


def _refuse(word: str) -> NoReturn:
    raise ValueError(f"{word} is not JSON")


def checksum(event: Mapping[str, Any], prev: str, key: bytes | None) -> str:
    # `backslashreplace` spells a lone surrogate as `JSON.stringify` does.
    return _digest("".join(_stringify(_covered(event, prev))).encode(errors="backslashreplace"), key)


def matches(event: Mapping[str, Any], prev: str, key: bytes | None) -> bool:
    """Whether the event carries the checksum that follows `prev`."""
    recorded = event.get("checksum")
    try:
        # The same bytes as JavaScript's, unless the event has unusual numbers, keys or text.
        if _digest(_sorted_json(_covered(event, prev)), key) == recorded:
            return True
    except (UnicodeEncodeError, RecursionError):
        pass
    return checksum(event, prev, key) == recorded


def _covered(event: Mapping[str, Any], prev: str) -> dict[str, Any]:
    covered = {name: event[name] for name in ("data", "seq", "type") if name in event}
    covered["prev"] = prev
    return covered


def _digest(payload: bytes, key: bytes | None) -> str:
    if not key:
        return digest(payload)
    import hmac

    return hmac.digest(key, payload, "sha256").hex()


def _stringify(root: Any) -> Iterator[str]:
    """`JSON.stringify` with sorted keys, in pieces. It keeps its own stack, so any depth will do."""
    from json.encoder import encode_basestring

    pending: list[tuple[str, Any]] = [("", root)]
    closed = object()
    while pending:
        before, value = pending.pop()
        yield before
        if isinstance(value, dict):
            names = in_key_order(dict.fromkeys(sorted(value, key=utf16)))
            brackets, entries = "{}", [(encode_basestring(name) + ":", value[name]) for name in names]
        elif isinstance(value, list):
            brackets, entries = "[]", [("", item) for item in value]
        else:
            if value is not closed:
                yield encode_basestring(value) if isinstance(value, str) else _literal(value)
            continue
        yield brackets[0]
        pending.append((brackets[1], closed))
        pending += reversed(
            [("," * bool(index) + label, item) for index, (label, item) in enumerate(entries)]
        )


def _literal(value: float | None) -> str:
    return to_text(value) if value is not None and isfinite(to_double(value)) else "null"
