"""Which variable of the candidate is which of the base.

Any one-to-one choice is sound, since the two specs are compared under it afterwards. A good one is quiet.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable

from msgspec import Struct

from evolve.comparator.alignment import pair_off
from evolve.comparator.normal.compilers import COMPILERS
from evolve.comparator.normal.spelling import value_text
from evolve.spec.expressions.parser import parse_condition
from evolve.spec.expressions.tree import names_under
from evolve.spec.model import LoopSpec
from evolve.spec.walks import sites, writers


class _Variable(Struct, frozen=True, eq=False):
    """What can be said of a variable without the name of any other."""

    name: str
    declaration: Hashable
    writes: tuple[Hashable, ...]
    reads: tuple[Hashable, ...]
    steps: tuple[str | None, ...]
    """The ids of those that write and read it."""


_PASSES: tuple[Callable[[_Variable], Hashable], ...] = (
    lambda each: (each.name, each.declaration, each.writes, each.reads, each.steps),
    lambda each: (each.declaration, each.writes, each.reads, each.steps),  # also where two swapped names
    lambda each: each.name,
    lambda each: (each.declaration, each.writes, each.reads),
    lambda each: (each.declaration, each.writes) if each.writes else None,
    lambda each: each.writes or None,
)
"""From the surest sign that two variables are one. None is no sign."""


def renamed_variables(base: LoopSpec, candidate: LoopSpec, target: str) -> dict[str, str]:
    """The candidate's name for each variable of the base that has another."""
    if base.state.vars.items() <= candidate.state.vars.items() and _written(base) == _written(candidate):
        return {}
    # n8n keeps no state: its exit reads the field of that name from the last step's result.
    fixed = (
        set()
        if COMPILERS[target].evaluates
        else {*names_under("state", parse_condition(base.terminate.until))}
    )
    olds, news = ([each for each in _variables(spec) if each.name not in fixed] for spec in (base, candidate))
    successor: dict[_Variable, _Variable] = {}
    pair_off(olds, news, _PASSES, successor)
    renamed = {old.name: new.name for old, new in successor.items() if old.name != new.name}
    # What had a variable's new name must not be taken for it: one that is gone, or a hook's undeclared name.
    return renamed | {name: f"{name} (gone)" for name in renamed.values() if name not in renamed}


def _written(spec: LoopSpec) -> list[str]:
    return [each.variable for each in writers(spec)]


def _variables(spec: LoopSpec) -> list[_Variable]:
    """In the order of their first writes, which tells apart those that are otherwise alike."""
    writes: dict[str, list[Hashable]] = defaultdict(list)
    steps: dict[str, list[str | None]] = defaultdict(list)
    for each in writers(spec):
        steps[each.variable].append(each.by.step.id)
        is_template = each.how != "save" and isinstance(each.value, str) and "${" in each.value
        writes[each.variable].append((each.how, None if is_template else repr(each.value)))
    reads: dict[str, list[Hashable]] = defaultdict(list)
    for site in sites(spec):
        for index, name in enumerate(names_under("state", *site.parts) if "state" in site.text else ()):
            reads[name].append((site.place, index))
            steps[name].append(site.step.id if site.step else None)
    declared = {name: spec.state.vars[name] for name in (*writes, *spec.state.vars)}
    return [
        _Variable(
            name, (each.type, value_text(each.init)), (*writes[name],), (*reads[name],), (*steps[name],)
        )
        for name, each in declared.items()
    ]
