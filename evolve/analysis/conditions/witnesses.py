"""From a sample for each dotted name to values that a run could really hold."""

from collections.abc import Iterator, Mapping

from evolve.analysis.conditions.domains import DomainOf, Name, name_of, of_reference
from evolve.spec.expressions.evaluator import Scope
from evolve.spec.expressions.tree import Reference
from evolve.spec.members import member
from evolve.spec.values import UNDEFINED, Value, strictly_equal

_LONGEST_LIST = 10_000


def scope_of(values: Mapping[Name, Value]) -> Scope:
    """What the evaluator takes."""
    scope: dict[str, Value] = {name[0]: value for name, value in values.items() if len(name) == 1}
    roots: dict[str, dict[str, Value]] = {}
    for name, value in values.items():
        if len(name) == 2:
            roots.setdefault(name[0], dict(scope.get(name[0], {})))[name[1]] = value
    return scope | roots


def assembled(chosen: Mapping[Reference, Value], domain_of: DomainOf) -> Iterator[dict[Name, Value]]:
    """Samples for `a` and `a.b` may disagree. Tries an `a` built from its members, then `a`'s own sample."""
    whole = {reference.names: value for reference, value in chosen.items()}
    members: dict[tuple[str, ...], dict[str, None]] = {}
    for reference in chosen:
        for end in range(len(name_of(reference)), len(reference.names)):
            members.setdefault(reference.names[:end], {})[reference.names[end]] = None

    def built(names: tuple[str, ...]) -> Value:
        if names not in members:
            return whole[names]
        wanted = {key: built((*names, key)) for key in members[names]}
        domain = of_reference(Reference(names), domain_of)
        length = wanted.get("length", 0)
        owners = [whole[names]] if names in whole else []
        if "object" in domain.kinds and "length" not in wanted:
            owners.append(_mapping(wanted))
        if type(length) is int and 0 <= length <= _LONGEST_LIST:
            blanks = {"list": ["x"] * length, "string": "x" * length}
            owners += [blank for kind, blank in blanks.items() if kind in domain.kinds]
        owners += domain.values
        if domain.unchecked or "object" in domain.kinds:
            owners.append(_mapping(wanted))
        fitting = (o for o in owners if all(strictly_equal(member(o, key), v) for key, v in wanted.items()))
        return next(fitting, owners[0] if owners else UNDEFINED)

    values = {name: built(name) for name in dict.fromkeys(map(name_of, chosen))}
    yield values
    if members:
        yield {name: whole.get(name, value) for name, value in values.items()}


def _mapping(members: dict[str, Value]) -> dict[str, Value]:
    return {key: value for key, value in members.items() if value is not UNDEFINED}
