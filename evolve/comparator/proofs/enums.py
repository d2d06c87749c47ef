"""Members of an enum that only got other names, as `busy` for `working` in each place that has it."""

from collections.abc import Callable, Container, Iterator
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from evolve.analysis.conditions.domains import ANYTHING
from evolve.analysis.conditions.shapes import joined_pieces
from evolve.comparator.normal.compilers import Compiler, evaluated_sites
from evolve.spec.expressions.parser import parse_condition
from evolve.spec.expressions.tree import (
    Binary,
    Constant,
    Expression,
    Reference,
    Template,
    Unary,
    names_under,
    show,
)
from evolve.spec.model import BaseEffectStep, LoopSpec, ReduceStep, SleepStep, Step
from evolve.spec.types import parse_type
from evolve.spec.values import Value, to_text
from evolve.spec.walks import Site, writers

_MOST_VARIABLES = 4
"""Each takes a few passes over both specs."""


class RenamedMembers(Struct, frozen=True):
    variable: str
    swaps: dict[str, str]
    """Both ways, so that no two values become one."""

    def is_private(self, spec: LoopSpec, compiler: Compiler) -> bool:
        """Whether the spelling cannot matter: the loop sets each value itself, and only tells them apart.

        It reads the spec as written, as `applied_to` does, which misses a member in `meta` or `${'live'}`.
        """
        writes = [each for each in writers(spec) if each.variable == self.variable]
        if not compiler.evaluates or any(each.how != "set" or "${" in str(each.value) for each in writes):
            return False
        # A fingerprint is text, where null and the member `null` are one value.
        held = (spec.state.vars[self.variable].init, *(each.value for each in writes))
        if any(type(value) is not str and to_text(value) in self.swaps for value in held):
            return False
        uses = (part for site in evaluated_sites(spec, compiler) for part in self._other_uses(site))
        return self.variable not in names_under("state", *uses)

    def applied_to(self, spec: LoopSpec) -> LoopSpec:
        """Its `init`, the values that steps set, and the constants that conditions compare it with."""
        declared = spec.state.vars[self.variable]
        variables = spec.state.vars | {self.variable: replace(declared, init=self._value(declared.init))}
        return replace(
            spec,
            state=replace(spec.state, vars=variables),
            body=tuple(map(self._step, spec.body)),
            gates=tuple(replace(each, when=each.when and self._condition(each.when)) for each in spec.gates),
            terminate=replace(spec.terminate, until=self._condition(spec.terminate.until)),
        )

    def explains(self, before: Value, after: Value, *, is_condition: bool) -> bool:
        """Whether this is all that differs between two conditions, or two values."""
        if type(before) is not str or type(after) is not str:
            return False
        if is_condition:
            return parse_condition(self._condition(before)) == parse_condition(after)
        return self.swaps.get(before) == after

    def _other_uses(self, site: Site) -> Template:
        """Its parts, without those that only tell the variable's values apart."""
        if site.place == "fingerprint":
            whole = Reference(("state", self.variable))
            joined = joined_pieces(parse_condition(site.text), lambda name: ANYTHING)
            pieces = [each for each in joined if each != Constant("")]
            # With no text between them, `a` and `bc` read as `ab` and `c` do.
            if not any(whole in two and Constant not in map(type, two) for two in pairwise(pieces)):
                return tuple(each for each in pieces if each != whole)
        if site.place in ("when", "until", "wake"):
            return (self._with_tests(parse_condition(site.text), lambda test, value: Constant(True)),)
        return site.parts

    def _step(self, step: Step) -> Step:
        step = replace(step, when=step.when and self._condition(step.when))
        if isinstance(step, ReduceStep):
            return replace(step, body=tuple(map(self._step, step.body)))
        if isinstance(step, SleepStep):
            return replace(step, until=step.until and self._condition(step.until))
        if isinstance(step, BaseEffectStep) and self.variable in (values := step.on_done.set):
            values = values | {self.variable: self._value(values[self.variable])}
            return replace(step, on_done=replace(step.on_done, set=values))
        return step

    def _value(self, value: Value) -> Value:
        return self.swaps.get(value, value) if type(value) is str else value

    def _condition(self, text: str) -> str:
        def swapped(test: Binary, value: Value) -> Expression:
            sides = (test.left, test.right)
            return Binary(
                test.operator, *(Constant(self._value(value)) if type(s) is Constant else s for s in sides)
            )

        before = parse_condition(text)
        return text if (after := self._with_tests(before, swapped)) == before else show(after)

    def _with_tests(self, node: Expression, change: Callable[[Binary, Value], Expression]) -> Expression:
        """Changes each `==` and `!=` between the variable and a constant."""
        match node:
            case Binary("==" | "!=", Reference(("state", self.variable)), Constant(value)):
                return change(node, value)
            case Binary("==" | "!=", Constant(value), Reference(("state", self.variable))):
                return change(node, value)
            case Binary(operator, left, right):
                return Binary(operator, self._with_tests(left, change), self._with_tests(right, change))
            case Unary(operator, operand):
                return Unary(operator, self._with_tests(operand, change))
        return node


def renamed_members(base: LoopSpec, candidate: LoopSpec, renamed: Container[str]) -> Iterator[RenamedMembers]:
    """Where as many members came as went, and the candidate has no use left for those that went.

    The name of a variable that was `renamed` now stands for another, whose members are its own.
    """
    old, new = base.state.vars, candidate.state.vars
    retyped = [
        name for name in new if name in old and name not in renamed and old[name].type != new[name].type
    ]
    for name in retyped[:_MOST_VARIABLES]:
        before, after = parse_type(old[name].type).members, parse_type(new[name].type).members
        gone, come = _missing(before, after), _missing(after, before)
        # In a `set`, a member with `${` would be a template.
        if gone and len(gone) == len(come) and "${" not in " ".join((*gone, *come)):
            swaps = dict(zip(gone, come, strict=True))
            if RenamedMembers(name, swaps).applied_to(candidate) == candidate:
                yield RenamedMembers(name, swaps | dict(zip(come, gone, strict=True)))


def _missing(members: tuple[str, ...], others: tuple[str, ...]) -> list[str]:
    known = set(others)
    return [each for each in members if each not in known]
