"""What a scalar means under YAML 1.2's core schema."""

import re
from math import isfinite, nan
from sys import intern

from evolve.spec.values import Value, plain_number, to_number

_WORDS = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL"), None),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_INT = r"[-+]?[0-9]++|0o[0-7]++|0x[0-9a-fA-F]++"
_FLOAT = r"[-+]?(?:\.[0-9]++|[0-9]++(?:\.[0-9]*+)?)(?:[eE][-+]?[0-9]++)?"
_NOT_FINITE = (
    ".nan",
    ".NaN",
    ".NAN",
    *(sign + inf for sign in ("", "+", "-") for inf in (".inf", ".Inf", ".INF")),
)


def scalar_value(text: str, is_plain: bool, tag: str | None) -> Value:
    """Raises ValueError, with what is wrong and what to write instead."""
    if tag in ("str", "!") or (tag is None and not is_plain):
        return text
    found, value = _resolve(text)
    if tag not in (None, found):
        raise ValueError(f"this value is not written as `!!{tag}` needs", "remove the tag")
    if type(value) is not float:
        return value
    if not isfinite(value):
        raise ValueError("this number is not finite", "write a finite number, or quote it if it is text")
    return plain_number(value)


def _resolve(text: str) -> tuple[str, Value]:
    if text in _WORDS:
        return "null" if _WORDS[text] is None else "bool", _WORDS[text]
    if text[0] in "+-.0123456789":
        if text.isascii() and text.isdigit():
            return "int", float(text)
        if re.fullmatch(_INT, text):
            return "int", to_number(text)
        if text in _NOT_FINITE:
            return "float", nan
        if re.fullmatch(_FLOAT, text):
            return "float", float(text)
    return "str", intern(text)  # keys, kinds and the like recur in every step
