"""Which variable of the candidate is which of the base.

Any one-to-one choice is sound, since the two specs are compared under it afterwards. A good one is quiet.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable
from functools import cached_property

from evolve.comparator.normal.compilers import COMPILERS
from evolve.comparator.normal.spelling import value_text
from evolve.spec.expressions.parser import parse_condition
from evolve.spec.expressions.tree import names_under
from evolve.spec.model import LoopSpec
from evolve.spec.walks import sites, writers


class _Variables:
    """What can be said of each variable of one spec without any variable's name."""

    def __init__(self, spec: LoopSpec) -> None:
        self._spec = spec
        self.written: dict[str, list[Hashable]] = defaultdict(list)
        for each in writers(spec):
            is_template = each.how != "save" and isinstance(each.value, str) and "${" in each.value
            self.written[each.variable].append((each.how, None if is_template else repr(each.value)))
        self.names = list(dict.fromkeys((*self.written, *spec.state.vars)))
        """In the order of their first writes, which tells apart those that are otherwise alike."""

    def definition(self, name: str) -> Hashable:
        declared = self._spec.state.vars[name]
        return declared.type, value_text(declared.init), self.writers(name)

    def writers(self, name: str) -> Hashable:
        return tuple(self.written.get(name, ())) or None

    def readers(self, name: str) -> Hashable:
        return tuple(self._read.get(name, ())) or None

    @cached_property
    def _read(self) -> dict[str, list[Hashable]]:
        read: dict[str, list[Hashable]] = defaultdict(list)
        for site in sites(self._spec):
            for index, name in enumerate(names_under("state", *site.parts) if "state" in site.text else ()):
                read[name].append((site.place, index))
        return read


_PASSES: tuple[Callable[[_Variables, str], Hashable], ...] = (
    lambda side, name: (name, side.definition(name)),
    lambda side, name: (side.definition(name), side.readers(name)),
    lambda side, name: name,
    lambda side, name: side.definition(name) if side.writers(name) else None,
    _Variables.writers,
)
"""From the surest sign that two variables are one. None is no sign."""


def renamed_variables(base: LoopSpec, candidate: LoopSpec, target: str) -> dict[str, str]:
    """The candidate's name for each variable of the base that has another."""
    if base.state.vars.keys() <= candidate.state.vars.keys():
        return {}
    old, new = _Variables(base), _Variables(candidate)
    # n8n keeps no state: its exit reads the field of that name from the last step's result.
    fixed = () if COMPILERS[target].evaluates else names_under("state", parse_condition(base.terminate.until))
    successor = {name: name for name in fixed}
    for sign_of in _PASSES:
        taken = set(successor.values())
        waiting: dict[Hashable, deque[str]] = defaultdict(deque)
        for name in (each for each in new.names if each not in taken):
            waiting[sign_of(new, name)].append(name)
        for name in (each for each in old.names if each not in successor):
            if (sign := sign_of(old, name)) is not None and (queue := waiting.get(sign)):
                successor[name] = queue.popleft()
    # A variable that is gone must not be taken for the one that now has its name.
    taken = set(successor.values())
    successor |= {name: f"{name} (gone)" for name in old.names if name in taken and name not in successor}
    return {name: other for name, other in successor.items() if name != other}
