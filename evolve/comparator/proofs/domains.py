"""The values that a spec's variables and inputs can hold in a run."""

from collections.abc import Hashable, Iterable
from math import nan

from evolve.analysis.conditions.domains import (
    ANYTHING,
    COUNT,
    MAPPING,
    MISSING,
    TEXT,
    Domain,
    Name,
    distinct,
    names_in,
    of_type,
)
from evolve.analysis.conditions.shapes import is_boolean
from evolve.comparator.normal.operations import Write
from evolve.comparator.normal.outline import Outline
from evolve.spec.expressions.tree import Binary, Expression, Unary, nodes
from evolve.spec.types import parse_type
from evolve.spec.values import UNDEFINED, Value, is_number

_ENV_VALUE = TEXT | MISSING


def domain_between(base: Outline, candidate: Outline, name: Name) -> Domain:
    """What either spec allows, so that a narrower declaration proves nothing."""
    before, after = _domain_in(base, name), _domain_in(candidate, name)
    # Nothing enforces a type, so one that only the candidate vouches for may have been chosen to mislead.
    if before is None or (name[0] == "state" and not _saves(candidate, name[-1]) <= _saves(base, name[-1])):
        before = (before or Domain()) | ANYTHING
    return before if after is None or after is before else after | before


def tests_by_name(conditions: Iterable[Expression]) -> dict[Name, tuple[Expression, ...]]:
    """For each name, the parts of the conditions that read it and are taken as true or false."""
    tests: dict[Name, dict[Expression, None]] = {}
    for condition in conditions:
        for node in nodes(condition):
            for part in _operands_tested(node) + [node] * (node is condition or is_boolean(node)):
                for name in () if _operands_tested(part) else names_in(part):
                    tests.setdefault(name, {})[part] = None
    return {name: tuple(found) for name, found in tests.items()}


def _operands_tested(node: Expression) -> list[Expression]:
    match node:
        case Binary("&&" | "||", left, right):
            return [left, right]
        case Unary("!", operand):
            return [operand]
    return []


def _saves(outline: Outline, variable: str) -> set[Hashable]:
    writes = outline.writes.get(variable, ())
    return {(each.value, each.by.effect, each.by.words) for each in writes if each.writer.how == "save"}


def _domain_in(outline: Outline, name: Name) -> Domain | None:
    """None for a variable or an input that the spec does not declare."""
    match name:
        case ("state", variable):
            return _of_variable(outline, variable)
        case ("inputs", key):
            if (declared := outline.spec.inputs.get(key)) is None:
                return None
            # Only a dry run applies a default, and nothing enforces `required`.
            return of_type(declared.type) | Domain(values=distinct((declared.default, UNDEFINED)))
        case ("env", _):
            return _ENV_VALUE
        case ("env" | "meta",):
            return MAPPING
        case ("iteration",):
            return COUNT
    return ANYTHING


def _of_variable(outline: Outline, variable: str) -> Domain | None:
    if (declared := outline.variables.get(variable)) is None:
        return None
    writes = outline.writes.get(variable, [])
    hows = {write.writer.how for write in writes}
    assigned = [write for write in writes if write.writer.how == "set"]
    values = [declared.init, *(fixed_value(write) for write in assigned if not is_computed(write))]
    domain = of_type(declared.type)
    if declared.type == "int" and hows <= {"incr", "set"} and all(is_number(v) and v >= 0 for v in values):
        domain = COUNT
    if "save" in hows:
        values.append(UNDEFINED)
    if "incr" in hows:
        if not all(map(parse_type(declared.type).fits, values)):
            domain |= ANYTHING
        if not all(map(is_number, values)):
            values += (nan, None)  # a restart turns NaN into null
    if any(map(is_computed, assigned)) or ("save" in hows and declared.type.startswith("enum")):
        domain |= TEXT
    return domain | Domain(values=tuple(values), unchecked="save" in hows)


def is_computed(write: Write) -> bool:
    return not all(isinstance(part, str) for part in write.template)


def fixed_value(write: Write) -> Value:
    return "".join(map(str, write.template)) if isinstance(write.writer.value, str) else write.writer.value
