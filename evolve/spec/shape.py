"""Plain values to the model, by its annotations. Unlike `msgspec.convert`, it reports every mismatch."""

from typing import Any

from evolve.spec.limits import MAX_PROBLEMS, MAX_WHOLE_NUMBER
from evolve.spec.model import LoopSpec, Part
from evolve.spec.paths import Path
from evolve.spec.problems import Remark
from evolve.spec.reading.tree import REFUSED
from evolve.spec.rules import Rule, keys_of, rule_for
from evolve.spec.values import Value, is_number, to_text
from evolve.spec.wording import described, one_of, quoted, suggestion

_NOUNS = {
    str: "text",
    bool: "`true` or `false`",
    int: "a whole number",
    float: "a number",
    tuple: "a list",
    dict: "a mapping",
    Part: "a mapping",
}
_READ_AS: dict[type, tuple[type, ...]] = {
    str: (str,),
    bool: (bool,),
    int: (int, float),
    float: (int, float),
    tuple: (list,),
    dict: (dict,),
    Part: (dict,),
}


def to_model(value: Value) -> tuple[LoopSpec | None, list[Remark], list[Remark]]:
    """The spec if the value has its shape, then the errors, then the keys that the runtime would drop."""
    converter = _Converter()
    spec = converter.convert(value, rule_for(LoopSpec), ())
    return None if converter.errors or spec is REFUSED else spec, converter.errors, converter.dropped


class _Converter:
    def __init__(self) -> None:
        self.errors: list[Remark] = []
        self.dropped: list[Remark] = []

    def convert(self, value: Value, rule: Rule, path: Path) -> Any:
        """Gives REFUSED, or a container that holds it, after an error."""
        if rule.kind is Any or value is REFUSED:
            return value
        if len(self.errors) > MAX_PROBLEMS:
            return REFUSED
        if type(value) not in _READ_AS[rule.kind]:
            return self._refuse(path, *_mismatch(value, rule, path))
        if rule.kind is Part:
            return self._part(value, rule.choices, path)
        if fault := _out_of_bounds(value, rule):
            self._refuse(path, *fault)
        if rule.item is None:
            return None if rule.empty_is_absent and not value else value
        if rule.kind is dict:
            return {key: self.convert(item, rule.item, (*path, key)) for key, item in value.items()}
        return tuple([self.convert(item, rule.item, (*path, index)) for index, item in enumerate(value)])

    def _part(self, mapping: dict[str, Value], options: tuple[type[Part], ...], path: Path) -> Any:
        part = options[0] if len(options) == 1 else self._choose(mapping, options, path)
        if part is None:
            return REFUSED
        keys, fields = keys_of(part), {}
        for name, value in mapping.items():
            if key := keys.get(name):
                fields[key.attribute] = self.convert(value, key.rule, (*path, name))
            elif name != part.__struct_config__.tag_field:
                self._unknown_key(name, part, options, path)
        missing = [name for name, key in keys.items() if key.required and name not in mapping]
        for name in missing:
            self._missing(name, keys[name].rule, path)
        return REFUSED if missing or any(each is REFUSED for each in fields.values()) else part(**fields)

    def _choose(
        self, mapping: dict[str, Value], options: tuple[type[Part], ...], path: Path
    ) -> type[Part] | None:
        name = str(options[0].__struct_config__.tag_field)
        by_tag = {option.__struct_config__.tag: option for option in options}
        rule = Rule(str, tuple(by_tag))
        if name in mapping:
            return by_tag.get(self.convert(mapping[name], rule, (*path, name)))
        self._missing(name, rule, path)
        return None

    def _missing(self, name: str, rule: Rule, path: Path) -> None:
        self._refuse(path, f"`{name}` is missing", f"add `{name}:` with {_expected(rule)}")

    def _unknown_key(self, name: str, part: type[Part], options: tuple[type[Part], ...], path: Path) -> None:
        is_error = part.__struct_config__.forbid_unknown_fields
        remarks = self.errors if is_error else self.dropped
        if len(remarks) > MAX_PROBLEMS:
            return
        if name == "<<":
            help = "YAML 1.2 has no merge key: write the keys out"
        elif owners := [str(other.__struct_config__.tag) for other in options if name in keys_of(other)]:
            help = f"remove it: it belongs to kind {one_of(owners)}"
        else:
            help = suggestion(name, keys_of(part), f"remove it, or use {one_of(keys_of(part))}")
        message = f"unknown key {quoted(name)}" + ("" if is_error else ": the runtime drops it silently")
        remarks.append(
            Remark("shape" if is_error else "dropped-key", (*path, name), message, help, at_key=True)
        )

    def _refuse(self, path: Path, message: str, help: str) -> Any:
        self.errors.append(Remark("shape", path, message, help))
        return REFUSED


def _expected(rule: Rule) -> str:
    if rule.kind is Part:
        part = rule.choices[0]
        tag = part.__struct_config__.tag_field
        return f"a mapping with keys such as {one_of([tag] if tag else list(keys_of(part))[:3])}"
    return one_of(rule.choices) if rule.kind is str and rule.choices else _NOUNS[rule.kind]


def _mismatch(value: Value, rule: Rule, path: Path) -> tuple[str, str]:
    if not path:
        found = "empty" if value is None else described(value)
        return (
            f"the file is {found}, not a mapping",
            "a spec has `loopspec`, `id`, `pattern`, `body` and `terminate`",
        )
    if value is None:
        help = f"write {_expected(rule)}; if the key is optional, you can remove it"
    elif path[-1] in ("for", "wallclock") and is_number(value):
        help = f"add a unit, as in `{to_text(value)}m`"
    elif rule.kind is str and not rule.choices and type(value) is not list:
        help = "put it in quotes"
    elif rule.kind is tuple and type(value) is not dict:
        help = "put it in brackets: `[ ]`"
    elif rule.kind in (int, float):
        help = "write digits, with no quotes, units or separators"
    else:
        help = f"write {_expected(rule)}"
    return f"expected {_NOUNS[rule.kind]}, found {described(value)}", help


def _out_of_bounds(value: Value, rule: Rule) -> tuple[str, str] | None:
    bounds = rule.bounds
    if rule.choices and value not in rule.choices:
        return f"{quoted(value)} is not allowed here", suggestion(
            value, rule.choices, f"write {_expected(rule)}"
        )
    if is_number(value):
        return _out_of_range(value, rule)
    if bounds.min_length and not value:
        return "this cannot be empty", "add an entry" if rule.kind is tuple else "write some text"
    if bounds.max_length and len(value) > bounds.max_length:
        return f"there are {len(value):,} entries", f"keep at most {bounds.max_length}"
    return None


def _out_of_range(number: float, rule: Rule) -> tuple[str, str] | None:
    bounds, highest = rule.bounds, rule.bounds.le or MAX_WHOLE_NUMBER
    if rule.kind is int and number > highest:
        return f"{to_text(number)} is too large", f"write at most {highest}"
    if bounds.ge is not None and number < bounds.ge:
        return f"{to_text(number)} is too small", f"write at least {bounds.ge}"
    if bounds.gt is not None and number <= bounds.gt:
        return f"{to_text(number)} is too small", f"write more than {bounds.gt}"
    if rule.kind is int and type(number) is not int:
        return f"{to_text(number)} is not a whole number", "drop the fraction"
    return None
