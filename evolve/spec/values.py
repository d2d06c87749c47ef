"""Values as JavaScript treats them.

A value is UNDEFINED, None, a bool, a number, text, a list, a dict with text keys, or a `Method`.
A number is a float, or an int that stands for the nearest double.
"""

import re
from math import inf, nan
from typing import Any, Final

from msgspec import UNSET, Struct

Value = Any
UNDEFINED: Final = UNSET
"""A missing member, which is not `null`."""

WHITE_SPACE = (
    "\t\n\v\f\r \xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000\ufeff"
)
"""What `trim()` removes. Python's `strip()` has another set."""

_NUMBERS = (int, float)
_DECIMAL = r"[+-]?(?:Infinity|(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)"
_RADIX = r"0(?:[xX][0-9a-fA-F]+|[oO][0-7]+|[bB][01]+)"


class Method(Struct, frozen=True):
    """A built-in function, which a name such as `state.status.trim` reaches. It is true."""

    owner: str
    name: str
    length: int


def type_of(value: Value) -> str:
    return _TYPE_NAMES[type(value)]


_TYPE_NAMES: dict[type, str] = {
    type(UNDEFINED): "undefined",
    type(None): "null",
    bool: "boolean",
    int: "number",
    float: "number",
    str: "string",
    list: "list",
    dict: "object",
    Method: "function",
}


def is_number(value: Value) -> bool:
    return type(value) in _NUMBERS


def truthy(value: Value) -> bool:
    if value:
        return bool(value == value)  # NaN is false
    return type(value) is list or type(value) is dict


def to_text(value: Value) -> str:
    """`String(value)`."""
    kind = type(value)
    if kind is str:
        return value  # type: ignore[no-any-return]
    if kind is int or kind is float:
        return _number_text(to_double(value))
    if kind is bool:
        return "true" if value else "false"
    if kind is list:
        return ",".join(["" if item is None or item is UNDEFINED else to_text(item) for item in value])
    if kind is dict:
        return "[object Object]"
    if kind is Method:
        return f"function {value.name}() {{ [native code] }}"
    return "null" if value is None else "undefined"


def _number_text(number: float) -> str:
    if number.is_integer() and abs(number) < 1e15:
        return str(int(number))
    if number != number:
        return "NaN"
    if number < 0:
        return "-" + _number_text(-number)
    if number == inf:
        return "Infinity"
    # Both languages pick the same shortest digits, but switch to an exponent at different sizes.
    mantissa, _, exponent = repr(number).partition("e")
    if not exponent:
        return mantissa.removesuffix(".0")
    power, digits = int(exponent), mantissa.replace(".", "")
    if 0 < power < 21:
        return digits.ljust(power + 1, "0")
    if -7 < power < 0:
        return "0." + "0" * (-power - 1) + digits
    return f"{mantissa}e{power:+d}"


def to_number(value: Value) -> float:
    """`Number(value)`."""
    kind = type(value)
    if kind is float:
        return value  # type: ignore[no-any-return]
    if kind is int or kind is bool:
        return to_double(value)
    if kind is not str and kind is not list:
        return 0.0 if value is None else nan
    text = to_text(value).strip(WHITE_SPACE)
    if not text:
        return 0.0
    if re.fullmatch(_DECIMAL, text):
        return float(text)
    return to_double(int(text, 0)) if re.fullmatch(_RADIX, text) else nan


def to_double(number: float) -> float:
    try:
        return float(number)
    except OverflowError:
        return inf if number > 0 else -inf


def plain_number(number: float) -> float:
    """The same number, as an int if it is whole and exact, so that it prints without `.0`."""
    return int(number) if number.is_integer() and abs(number) <= 2**53 else number


def utf16(text: str) -> bytes:
    """Sorts, and counts in pairs of bytes, as JavaScript's text does."""
    return text.encode("utf-16-be", "surrogatepass")


def is_array_index(key: str) -> bool:
    return (
        len(key) <= 10 and key.isascii() and key.isdigit() and str(int(key)) == key and int(key) < 2**32 - 1
    )


def strictly_equal(left: Value, right: Value) -> bool:
    """`===`: no coercion, and lists and mappings by identity."""
    kind = type(left)
    if kind is not type(right):
        return kind in _NUMBERS and type(right) in _NUMBERS and to_double(left) == to_double(right)
    return left is right if kind is list or kind is dict else bool(left == right)


def json_round_trip(value: Value) -> Value:
    """A deep copy through JSON: undefined vanishes from a mapping, and what is not finite becomes null."""
    kind = type(value)
    if kind is dict:
        return {
            key: json_round_trip(item)
            for key, item in value.items()
            if item is not UNDEFINED and type(item) is not Method
        }
    if kind is list:
        return [item if type(item) is str else json_round_trip(item) for item in value]
    if kind is float:
        return plain_number(value) if -inf < value < inf else None
    return None if value is UNDEFINED or kind is Method else value


def same_json(left: Value, right: Value) -> bool:
    """Equal in content, whatever the order of keys. Unlike with `==`, `true` is not 1."""
    if type(left) is dict and type(right) is dict:
        return left.keys() == right.keys() and all(same_json(item, right[key]) for key, item in left.items())
    if type(left) is list and type(right) is list:
        return len(left) == len(right) and all(map(same_json, left, right))
    return strictly_equal(left, right)


def in_key_order(mapping: dict[str, Value]) -> dict[str, Value]:
    """As a JavaScript object lists its keys: array indexes first, ascending, then the rest as they came."""
    indexes = [key for key in mapping if key.isdigit() and is_array_index(key)]
    return {**dict.fromkeys(sorted(indexes, key=int)), **mapping} if indexes else mapping
