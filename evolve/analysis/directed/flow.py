"""Which values a scenario can choose, and how they flow to guards and reduces."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice

from msgspec import Struct

from evolve.analysis.conditions.domains import (
    ANYTHING,
    COUNT,
    JSON,
    MAPPING,
    MISSING,
    TEXT,
    Domain,
    Name,
    name_of,
    names_in,
    of_type,
)
from evolve.analysis.running.program import Program
from evolve.spec.expressions.parser import parse_condition, parse_template
from evolve.spec.expressions.tree import Expression, references
from evolve.spec.model import EffectStep, ReduceStep, SleepStep
from evolve.spec.types import DeclaredType, parse_type
from evolve.spec.values import UNDEFINED
from evolve.spec.walks import PlacedStep, Writer, step_writers

EACH = "[]"
"""In a path, every element of a list. No name can be spelt so."""

_DEEPEST_SHAPE = 16
_MOST_PATHS = 8
_MOST_UPSTREAM = 64


class ValuePath(Struct, frozen=True):
    """A part of a variable, an input or an env name: `state.report.files` is `state.report`, then `files`."""

    name: Name
    members: tuple[str, ...]


class Upstream(Struct, frozen=True):
    """What some conditions depend on, directly or through `on_done` and `save`, nearest first."""

    names: list[Name]
    writers: list[PlacedStep]


def _appended_by(placed: PlacedStep) -> list[Name]:
    return [("state", each.variable) for each in step_writers(placed) if each.how == "append"]


class Flow:
    def __init__(self, program: Program) -> None:
        self.spec, self._meta = program.spec, program.meta
        self.writers: dict[Name, list[Writer]] = defaultdict(list)
        self.savers: list[EffectStep] = []
        self._savers: dict[Name, list[EffectStep]] = defaultdict(list)
        self._replacers: dict[Name, list[str]] = defaultdict(list)
        self._walked: dict[str, list[ValuePath]] = {}
        self.lists_in: dict[Name, list[tuple[str, ...]]] = defaultdict(list)
        """The parts of a `json` value, or of a list's elements, that some reduce walks."""
        self.waits: list[Expression] = []
        """The conditions of `sleep until` steps, which a run must meet to get any further."""
        for placed in program.placed.values():
            if isinstance(placed.step, ReduceStep):
                self._add_reduce(placed.step, placed.reduces)
            elif isinstance(placed.step, SleepStep) and placed.step.until and len(self.waits) < _MOST_PATHS:
                self.waits.append(parse_condition(placed.step.until))
            elif isinstance(placed.step, EffectStep):
                self._add_effect(placed.step, placed)

    def _add_effect(self, step: EffectStep, placed: PlacedStep) -> None:
        if step.save:
            self.savers.append(step)
        for writer in step_writers(placed):
            self.writers["state", writer.variable].append(writer)
            if writer.how == "save":
                self._savers["state", writer.variable].append(step)
            elif writer.how == "set" and writer.value != []:
                self._replacers["state", writer.variable].append(step.id)

    def _add_reduce(self, step: ReduceStep, around: tuple[ReduceStep, ...]) -> None:
        self._walked[step.id] = self.paths_read(parse_condition(step.over), around)[:_MOST_PATHS]
        for part in self._walked[step.id]:
            if (
                self.is_shapeless(part)
                and len(part.members) <= _DEEPEST_SHAPE
                and "length" not in part.members
            ):
                paths = self.lists_in[part.name]
                if part.members not in paths and len(paths) < _MOST_UPSTREAM:
                    paths.append(part.members)

    def paths_read(self, expression: Expression, around: tuple[ReduceStep, ...]) -> list[ValuePath]:
        """What it reads, with aliases followed to the lists that they come from."""
        reduces = {reduce.alias: reduce for reduce in around}
        paths = []
        for reference in references(expression):
            name = name_of(reference)
            members = reference.names[len(name) :]
            if len(name) == 1 and name[0] in reduces:
                outer = self.walked_by(reduces[name[0]])
                paths += [ValuePath(each.name, (*each.members, EACH, *members)) for each in outer]
            else:
                paths.append(ValuePath(name, members))
        return paths

    def walked_by(self, reduce: ReduceStep) -> list[ValuePath]:
        """What its `over` reads."""
        return self._walked[reduce.id]

    def appends_to_list_of(self, placed: PlacedStep, reduce: ReduceStep) -> bool:
        return any(part.name in _appended_by(placed) for part in self.walked_by(reduce))

    def savers_of(self, name: Name) -> list[EffectStep]:
        return self._savers.get(name, [])

    def is_chosen(self, name: Name) -> bool:
        """Whether a scenario decides its value."""
        return name in self._savers or (len(name) == 2 and name[0] in ("inputs", "env"))

    def is_the_runs_own(self, name: Name) -> bool:
        """Whether the run works it out by itself, as it does a counter."""
        return name[0] in ("state", "iteration") and name not in self._savers

    def _is_counter(self, name: Name) -> bool:
        writers = self.writers.get(name, ())
        return bool(writers) and all(each.how == "incr" for each in writers)

    def is_shapeless(self, part: ValuePath) -> bool:
        """Whether the declared type leaves open what this part holds."""
        kind = self.type_of(part.name).name
        return kind == "json" or (kind == "list" and part.members[:1] == (EACH,))

    def type_of(self, name: Name) -> DeclaredType:
        return parse_type(self._declared(name) or "string")

    def _declared(self, name: Name) -> str | None:
        if name[0] == "state":
            return self.spec.state.vars[name[1]].type
        return self.spec.inputs[name[1]].type if name[0] == "inputs" else None

    def domain_of(self, name: Name) -> Domain:
        """For a chosen name, its declared type. For any other, at least what a run can make of it."""
        if name[0] == "meta":
            return Domain(values=(self._meta.get(name[1], UNDEFINED) if name[1:] else self._meta,))
        if name[0] == "env":
            return TEXT | MISSING if name[1:] else MAPPING
        declared = self._declared(name)
        if declared is None:
            return COUNT if name == ("iteration",) else JSON  # the other is an alias
        if self.is_chosen(name):
            return of_type(declared)
        return of_type(declared) if self._is_counter(name) else of_type(declared) | ANYTHING

    def spoilers(self, placed: PlacedStep) -> list[str]:
        """Ids of steps whose `set` may leave no list where this step reduces or appends to one."""
        if isinstance(placed.step, ReduceStep):
            names = [part.name for part in self.walked_by(placed.step)]
        else:
            names = _appended_by(placed)
        found = (each for name in names for each in self._replacers.get(name, ()))
        return list(islice(found, _MOST_PATHS))

    def upstream(self, conditions: Iterable[Expression], reduces: Iterable[ReduceStep]) -> Upstream:
        names = dict.fromkeys(self._read_by(conditions, reduces))
        writers: dict[str, PlacedStep] = {}
        pending = list(names)
        for name in pending:
            for writer in self.writers.get(name, ())[:_MOST_UPSTREAM]:
                if len(writers) >= _MOST_UPSTREAM:
                    return Upstream(list(names), list(writers.values()))
                writers[writer.by.step.id] = writer.by
                is_template = writer.how != "save" and isinstance(writer.value, str)
                parts = (
                    *map(parse_condition, writer.by.guards),
                    *(parse_template(writer.value) if is_template else ()),
                )
                found = dict.fromkeys(
                    each for each in self._read_by(parts, writer.by.reduces) if each not in names
                )
                names |= found
                pending += found
        return Upstream(list(names), list(writers.values()))

    def _read_by(self, parts: Iterable[str | Expression], reduces: Iterable[ReduceStep]) -> Iterator[Name]:
        yield from names_in(*parts)
        yield from (part.name for reduce in reduces for part in self.walked_by(reduce))
