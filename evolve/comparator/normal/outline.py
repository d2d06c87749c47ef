"""A spec as one flat list of operations, in the order that an iteration runs them."""

from bisect import bisect_left
from collections.abc import Hashable, Mapping
from functools import cached_property
from math import inf
from typing import Literal

from evolve.analysis.conditions.domains import names_in
from evolve.analysis.conditions.shapes import operands
from evolve.comparator.caching import cached_method
from evolve.comparator.normal.compilers import COMPILERS
from evolve.comparator.normal.effects import effect_of
from evolve.comparator.normal.operations import Operation, Write
from evolve.comparator.normal.spelling import Speller, json_text, milliseconds
from evolve.spec.expressions.tree import Expression, Template, names_under
from evolve.spec.members import parse_save_path
from evolve.spec.model import (
    AgentStep,
    Approval,
    BreakpointStep,
    ExitAction,
    HttpStep,
    LoopSpec,
    ReduceStep,
    SleepStep,
    Step,
)
from evolve.spec.paths import Path
from evolve.spec.walks import EXIT_PATH, HOOK_PATH, Action, PlacedStep, Writer, step_writers, steps

_MOST_SLEEPS = 32


class Outline:
    def __init__(self, spec: LoopSpec, target: str, renamed: Mapping[str, str]) -> None:
        """A base goes by the candidate's names for the variables that were `renamed`."""
        self.spec, self.target, self.compiler = spec, target, COMPILERS[target]
        self.speller = Speller(spec.meta, self.compiler, renamed)
        self.declared_as = {renamed.get(name, name): name for name in spec.state.vars}
        self.variables = {name: spec.state.vars[written] for name, written in self.declared_as.items()}
        self.operations: list[Operation] = []
        self.writes: dict[str, list[Write]] = {}
        self.clock = 0
        """How many writes there are so far, and in the end in a whole iteration."""
        self._asking_after: dict[str | None, list[int]] = {}
        for index, entry in enumerate(spec.gates):
            self._asking_after.setdefault(entry.after, []).append(index)
        self._add_body()
        self._add_last(spec.terminate.on_exit, "exit", EXIT_PATH)
        self._add_last(spec.observe.hooks.completed, "hook", HOOK_PATH)
        for each in self.operations:
            each.reads = names_in(each.when or "", each.subject or "", *each.template_parts)
        self.until = self.speller.condition(spec.terminate.until)
        cap = spec.caps.no_progress
        self.fingerprint = self.speller.condition(cap.fingerprint) if cap else None
        budget = spec.caps.budget.wallclock
        self.wallclock = milliseconds(budget) if budget else inf

    @cached_property
    def writes_at(self) -> dict[Path | None, list[Write]]:
        """By the key that decides them: a write's own, and for every `save` of a step its `envelope`."""
        found: dict[Path | None, list[Write]] = {}
        for write in (write for each in self.operations for write in each.writes):
            found[write.writer.path] = [write]
            if write.writer.how == "save":
                found.setdefault((*write.by.path, "envelope"), []).append(write)
        return found

    def writes_before(self, variable: str, clock: int) -> int:
        return bisect_left(self.writes.get(variable, ()), clock, key=lambda write: write.clock)

    def holds_still(self, condition: Expression, start: int, end: int) -> bool:
        """Whether nothing writes what it reads between these two clocks."""
        return all(
            self.writes_before(name, start) == self.writes_before(name, end)
            for name in names_under("state", condition)
        )

    def still_terms(self, operation: Operation, start: int, end: int) -> tuple[Expression, ...]:
        """The parts of its `when` that have one value all the way between these two clocks."""
        return tuple(term for term in operation.terms if self.holds_still(term, start, end))

    def runs_with(self, step: Operation, other: Operation) -> bool:
        """Whether `step` plainly runs each time that `other` does."""
        if step is other or step.when is None:
            return step.parent is other.parent
        if step.parent is not other.parent or other.when is None:
            return False
        # If `step` is skipped it writes nothing, so its own writes cannot part the two guards.
        clock = step.end if step.position < other.position else step.clock
        is_implied = self._terms(step.when) <= self._terms(other.when)
        return is_implied and self.holds_still(step.when, clock, other.clock)

    @cached_method
    def sleeps_with(self, operation: Operation) -> list[Operation]:
        """The sleeps that run each time that this operation does, itself among them."""
        others = [each for each in self._longest_sleeps if each is not operation]
        return [each for each in (operation, *others) if each.pause and self.runs_with(each, operation)]

    def pause_with(self, operation: Operation) -> float:
        return sum(each.pause for each in self.sleeps_with(operation))

    @cached_property
    def _longest_sleeps(self) -> list[Operation]:
        sleeps = (each for each in self.operations if each.kind == "sleep")
        return sorted(sleeps, key=lambda each: -each.pause)[:_MOST_SLEEPS]

    @cached_method
    def _terms(self, when: Expression) -> frozenset[Expression]:
        return frozenset(operands(when, "&&"))

    def _add_body(self) -> None:
        # An entry that asks after a reduce asks after all the steps in it, so it waits until the step closes.
        unclosed: list[Operation] = []
        for placed in steps(self.spec):
            self._close(unclosed, len(placed.reduces))
            unclosed.append(self._add_step(placed, unclosed[-1] if unclosed else None))
        self._close(unclosed, 0)
        self._add_entries(None, None)

    def _close(self, unclosed: list[Operation], depth: int) -> None:
        while len(unclosed) > depth:
            closed = unclosed.pop()
            closed.end = self.clock
            closed.inside = tuple(e for e in self.operations[closed.position + 1 :] if e.parent is closed)
            self._add_entries(closed.id, closed.parent)

    def _add_entries(self, after: str | None, parent: Operation | None) -> None:
        for index in self._asking_after.get(after, ()):
            entry = self.spec.gates[index]
            self._ask(self._add(entry, ("gates", index), parent, self.speller), entry, self.speller)

    def _add(
        self, source: Step | Approval | Action, path: Path, parent: Operation | None, speller: Speller
    ) -> Operation:
        position, clock, when = len(self.operations), self.clock, getattr(source, "when", None)
        operation = Operation(
            source=source, path=path, position=position, clock=clock, end=clock, parent=parent
        )
        operation.when = speller.condition(when) if when else None
        self.operations.append(operation)
        return operation

    def _add_step(self, placed: PlacedStep, parent: Operation | None) -> Operation:
        step = placed.step
        speller = self.speller.inside(placed.aliases) if parent else self.speller
        operation = self._add(step, placed.path, parent, speller)
        operation.id, operation.aliases = step.id, speller.aliases
        if isinstance(step, BreakpointStep):
            self._ask(operation, step, speller)
        elif isinstance(step, ReduceStep):
            operation.kind, operation.subject = "reduce", speller.condition(step.over)
        elif not isinstance(step, SleepStep):
            self._act(operation, step, speller)
            operation.writes = tuple(self._write(each, operation, speller) for each in step_writers(placed))
        elif step.until is not None:
            operation.kind, operation.subject = "wait", speller.condition(step.until)
        else:
            operation.kind, operation.settings = "sleep", step.duration
            operation.pause = milliseconds(step.duration or "")
        return operation

    def _add_last(self, action: Action | None, role: Literal["exit", "hook"], path: Path) -> None:
        if action:
            operation = self._add(action, path, None, self.speller)
            operation.role = role
            operation.clock = operation.end = 0  # it runs where an iteration would start
            self._act(operation, action, self.speller)

    def _ask(self, operation: Operation, question: BreakpointStep | Approval, speller: Speller) -> None:
        operation.kind, operation.words = "approval", speller.template(question.ask)
        operation.is_emitted = self.compiler.asks_gates or isinstance(question, BreakpointStep)
        operation.settings = (question.strategy, frozenset(question.auto_approve_in), operation.is_emitted)

    def _act(self, operation: Operation, action: Action, speller: Speller) -> None:
        operation.kind, operation.effect = effect_of(action, speller)
        if operation.kind == "agent" and isinstance(action, AgentStep | ExitAction):
            operation.words = speller.template(action.prompt or "")
            operation.settings = action.allowed_tools if isinstance(action, AgentStep) else ()
        elif isinstance(action, HttpStep | ExitAction):
            operation.settings = action.envelope

    def _write(self, writer: Writer, by: Operation, speller: Speller) -> Write:
        template: Template = ()
        value: Hashable
        if writer.how == "save":
            value = (parse_save_path(writer.value), isinstance(by.source, HttpStep) and by.source.envelope)
        elif isinstance(writer.value, str):
            template = speller.template(writer.value)
            # The keys of a `set` are written in turn, so their order decides what a template sees.
            own = (w[-1] for name in names_under("state", *template) if (w := self.writes.get(name)))
            value = template, frozenset((each.variable, each.writer.how) for each in own if each.by is by)
        else:
            value = json_text(writer.value)
        write = Write(speller.variable(writer.variable), writer, by, self.clock, value, template)
        self.writes.setdefault(write.variable, []).append(write)
        self.clock += 1
        return write
