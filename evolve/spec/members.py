"""Reading a member of a value, as a dotted name or a `save` path does."""

import re
from functools import cache

from evolve.spec.caching import cached_by_text
from evolve.spec.values import UNDEFINED, Method, Value, is_array_index, type_of, utf16

OBJECT_MEMBERS = frozenset(
    """
    __defineGetter__ __defineSetter__ __lookupGetter__ __lookupSetter__ __proto__ constructor
    hasOwnProperty isPrototypeOf propertyIsEnumerable toLocaleString toString valueOf
    """.split()  # noqa: SIM905
)
"""What every JavaScript object inherits."""

KEYWORDS = frozenset(
    """
    await break case catch class const continue debugger default delete do else enum export extends false
    finally for function if implements import in instanceof interface let new null package private protected
    public return static super switch this throw true try typeof var void while with yield
    """.split()  # noqa: SIM905
)
"""JavaScript's reserved words. One may name a member, but not start a dotted name."""

# Each with its number of parameters. Taking `state.status.trim` for undefined would hide an exit that
# always holds.
_METHODS = {
    "string": """
        anchor:1 at:1 big:0 blink:0 bold:0 charAt:1 charCodeAt:1 codePointAt:1 concat:1 endsWith:1 fixed:0
        fontcolor:1 fontsize:1 includes:1 indexOf:1 isWellFormed:0 italics:0 lastIndexOf:1 link:1
        localeCompare:1 match:1 matchAll:1 normalize:0 padEnd:1 padStart:1 repeat:1 replace:2 replaceAll:2
        search:1 slice:2 small:0 split:2 startsWith:1 strike:0 sub:0 substr:2 substring:2 sup:0
        toLocaleLowerCase:0 toLocaleUpperCase:0 toLowerCase:0 toUpperCase:0 toWellFormed:0 trim:0
        trimEnd:0 trimLeft:0 trimRight:0 trimStart:0
    """,
    "list": """
        at:1 concat:1 copyWithin:2 entries:0 every:1 fill:1 filter:1 find:1 findIndex:1 findLast:1
        findLastIndex:1 flat:0 flatMap:1 forEach:1 includes:1 indexOf:1 join:1 keys:0 lastIndexOf:1 map:1
        pop:0 push:1 reduce:1 reduceRight:1 reverse:0 shift:0 slice:2 some:1 sort:1 splice:2 toReversed:0
        toSorted:1 toSpliced:2 unshift:1 values:0 with:2
    """,
    "number": """
        toExponential:1 toFixed:1 toPrecision:1
    """,
    "function": """
        apply:2 bind:1 call:1
    """,
}


@cache
def _methods(owner: str) -> dict[str, Method]:
    entries = (entry.split(":") for entry in _METHODS.get(owner, "").split())
    return {name: Method(owner, name, int(length)) for name, length in entries}


def member(value: Value, name: str) -> Value:
    """`value?.[name]`."""
    kind = type(value)
    if kind is dict:
        return value.get(name, UNDEFINED)
    if kind is list or kind is str:
        if name == "length":
            return len(value) if kind is list or value.isascii() else len(utf16(value)) // 2
        if is_array_index(name):
            return _element(value, int(name))
    elif kind is Method and name in ("name", "length"):
        return getattr(value, name)
    return _methods(type_of(value)).get(name, UNDEFINED)


def _element(sequence: str | list[Value], index: int) -> Value:
    if isinstance(sequence, list):
        return sequence[index] if index < len(sequence) else UNDEFINED
    return utf16(sequence)[2 * index : 2 * index + 2].decode("utf-16-be", "surrogatepass") or UNDEFINED


@cached_by_text
def parse_save_path(path: str) -> tuple[str, ...] | None:
    """The members that a path such as `$.items[0].id` reads in turn, or None if it can never match."""
    names = []
    for segment in path.removeprefix("$").split("."):
        match = re.fullmatch(r"([^\[\]]*)(?:\[([0-9]+)\])?", segment)
        if not match:
            return None
        name, index = match.groups()
        if name:
            names.append(name)
        if index:
            names.append(index.lstrip("0") or "0")
    return tuple(names)


def saved_value(result: Value, path: str) -> Value:
    """What `save` takes from an effect's result. A miss and a null both give undefined."""
    return value_at(result, parse_save_path(path))


def value_at(result: Value, names: tuple[str, ...] | None) -> Value:
    """`saved_value`, for a path that is parsed already."""
    if names is None:
        return UNDEFINED
    for name in names:
        if result is None or result is UNDEFINED:
            return UNDEFINED
        found = result.get(name, UNDEFINED) if type(result) is dict else member(result, name)
        # Unlike a dotted name, a path may spell what every object inherits.
        result = Method("object", name, 0) if found is UNDEFINED and name in OBJECT_MEMBERS else found
    return UNDEFINED if result is None else result
