"""Ids, declarations, aliases and the variables that steps write."""

import re
from collections.abc import Iterator

from evolve.spec.expressions.tree import ROOTS
from evolve.spec.members import KEYWORDS, parse_save_path
from evolve.spec.model import LoopSpec, ReduceStep
from evolve.spec.paths import Path
from evolve.spec.problems import Remark
from evolve.spec.types import SIMPLE_TYPES, DeclaredType, parse_type
from evolve.spec.values import UNDEFINED, Value
from evolve.spec.walks import steps, writers
from evolve.spec.wording import described, one_of, quoted, suggestion

_NAME_HELP = "use letters, digits and `_`, not starting with a digit"
_TAKEN_NAMES = "arguments eval ctx spec runtime __res __out __in __fp __waited __proto__"
"""An alias becomes a variable in the compiled code, which needs these names for itself."""
_WRITES_NEED = {"incr": ("int", "number"), "append": ("list",)}


def _is_name(text: str) -> bool:
    return text.isascii() and text.isidentifier()


def ids(spec: LoopSpec) -> Iterator[Remark]:
    yield from _id(spec.id, ("id",))
    seen: dict[str, None] = {}
    for placed in steps(spec):
        name, path = placed.step.id, (*placed.path, "id")
        yield from _id(name, path)
        if name in seen:
            yield Remark(
                "dup-id", path, f"an earlier step has the id {quoted(name)}", "give each step its own id"
            )
        seen[name] = None
    for index, approval in enumerate(spec.gates):
        if approval.after and approval.after not in seen:
            help = suggestion(approval.after, seen, "name a step, or leave `after` out to ask at the end")
            yield Remark(
                "gate-ref", ("gates", index, "after"), f"no step has the id {quoted(approval.after)}", help
            )


def _id(name: str, path: Path) -> Iterator[Remark]:
    if name == "__proto__":
        yield Remark("bad-id", path, "`__proto__` cannot be an id", "choose another")
    elif not re.fullmatch(r"[A-Za-z0-9_.:-]+", name):
        yield Remark(
            "bad-id", path, f"{quoted(name)} cannot be an id", "use letters, digits, `_`, `.`, `:` and `-`"
        )


def declarations(spec: LoopSpec) -> Iterator[Remark]:
    for name, given in spec.inputs.items():
        yield from _declaration(("inputs", name), given.type, "default", given.default)
    for name, variable in spec.state.vars.items():
        path = ("state", "vars", name)
        yield from _declaration(path, variable.type, "init", variable.init)
        if variable.type == "list" and variable.init in (None, UNDEFINED):
            yield Remark(
                "bad-init", (*path, "init"), "a `list` variable must start as a list", "add `init: []`"
            )


def _declaration(path: Path, type_text: str, key: str, value: Value) -> Iterator[Remark]:
    name = str(path[-1])
    if not _is_name(name):
        yield Remark("bad-name", path, f"{quoted(name)} cannot be a name", _NAME_HELP, at_key=True)
    try:
        declared = parse_type(type_text)
    except ValueError:
        help = suggestion(type_text, SIMPLE_TYPES, f"write {one_of((*SIMPLE_TYPES, 'enum[a,b]'))}")
        yield Remark("bad-type", (*path, "type"), f"{quoted(type_text)} is not a type", help)
        return
    if not declared.fits(value):
        message = f"{described(value)} does not fit the type {quoted(type_text)}"
        yield Remark("bad-init", (*path, key), message, f"write {_example(declared)}, or change the type")


def _example(declared: DeclaredType) -> str:
    if declared.name == "enum":
        return f"a member such as {quoted(declared.members[0])}"
    examples = {"string": "text in quotes", "boolean": "`true` or `false`", "int": "a whole number"}
    return examples.get(declared.name, f"a {declared.name}")


def aliases(spec: LoopSpec) -> Iterator[Remark]:
    for placed in steps(spec):
        if not isinstance(placed.step, ReduceStep) or (alias := placed.step.written_alias) is None:
            continue
        path = (*placed.path, "as")
        if not _is_name(alias):
            yield Remark("bad-alias", path, f"{quoted(alias)} cannot be a name", _NAME_HELP)
        elif alias in ROOTS or alias in KEYWORDS or alias in _TAKEN_NAMES.split():
            yield Remark("bad-alias", path, f"{quoted(alias)} is reserved", "choose another name")
        elif alias in spec.state.vars or alias in spec.inputs:
            yield Remark(
                "bad-alias", path, f"{quoted(alias)} is already a variable or an input", "choose another name"
            )


def bindings(spec: LoopSpec) -> Iterator[Remark]:
    for writer in writers(spec):
        name, variable = writer.variable, spec.state.vars.get(writer.variable)
        needed = _WRITES_NEED.get(writer.how)
        if variable is None:
            help = suggestion(name.removeprefix("state."), spec.state.vars, "declare it under `state.vars`")
            yield Remark(
                "bad-binding", writer.path, f"{quoted(name)} is not declared", help, writer.how != "incr"
            )
        elif needed and variable.type not in needed:
            message = f"`{writer.how}` cannot change {quoted(name)}, which is {quoted(variable.type)}"
            yield Remark("bad-binding", writer.path, message, f"declare it as {one_of(needed)}, or use `set`")
        if writer.how == "save" and "__proto__" in (parse_save_path(writer.value) or ()):
            yield Remark(
                "bad-binding", writer.path, "`__proto__` cannot be part of a path", "save another member"
            )
