"""One form for all that a loop does: steps, `gates` entries, the exit action and the hook."""

import re
from collections.abc import Hashable, Iterator, Sequence
from typing import Literal

from msgspec import Struct

from evolve.analysis.conditions.domains import Name
from evolve.analysis.conditions.shapes import operands
from evolve.comparator.normal.effects import Effect, Field
from evolve.comparator.normal.spelling import json_text, respelled
from evolve.spec.expressions.tree import PRECEDENCE, Expression, Template, show, show_template
from evolve.spec.model import Approval, Step
from evolve.spec.paths import Path
from evolve.spec.walks import Action, Writer
from evolve.spec.wording import quoted

COMMANDS = ("shell", "http")
EFFECTS = (*COMMANDS, "agent")
WAITS = ("sleep", "wait")
_LONGEST_BLOCKING_MS = 1000


class Write(Struct, frozen=True, eq=False):
    variable: str
    writer: Writer
    by: "Operation"
    clock: int
    """How many writes, of any variable, come before it in an iteration."""
    value: Hashable
    template: Template = ()

    @property
    def name(self) -> Name:
        return "state", self.variable


class Operation(Struct, eq=False, kw_only=True):
    """Equal only to itself, so it can key a dict."""

    source: Step | Approval | Action
    kind: str = ""
    """One of EFFECTS, `approval`, `sleep`, `wait` (a sleep with `until`) or `reduce`."""
    role: Literal["body", "exit", "hook"] = "body"
    id: str | None = None
    path: Path
    position: int
    clock: int
    """How many writes come before it in an iteration. Two reads with one clock see one state."""
    end: int
    """The same after it, and after the steps in it."""
    parent: "Operation | None" = None
    inside: "tuple[Operation, ...]" = ()
    """What a reduce holds directly."""
    aliases: tuple[str, ...] = ()
    when: Expression | None = None
    subject: Expression | None = None
    """A reduce's `over`, or what a wait waits for."""
    effect: Effect = ()
    words: Template = ()
    """The prompt or the question."""
    writes: tuple[Write, ...] = ()
    settings: Hashable = None
    """The rest of what it says: tools, who approves, how long it sleeps."""
    pause: float = 0
    """The milliseconds of a `sleep for`."""
    reads: tuple[Name, ...] = ()
    is_emitted: bool = True
    """False for a `gates` entry that the compiler drops."""

    @property
    def name(self) -> str:
        if self.id is not None:
            return quoted(self.id)
        last = {"exit": "the exit action", "hook": "the completion hook"}
        return last.get(self.role) or f"`gates[{self.path[-1]}]`"

    @property
    def harness(self) -> str | None:
        return str(self.effect[0].templates[0][0]) if self.kind == "agent" else None

    @property
    def parks(self) -> bool:
        """It ends the process. The caps are checked again before the run goes on from there."""
        return self.kind == "wait" or self.pause > _LONGEST_BLOCKING_MS

    @property
    def written(self) -> Hashable:
        """Its writes, in a form that compares across specs."""
        return frozenset([(each.variable, each.writer.how, each.value) for each in self.writes]) or ()

    @property
    def template_parts(self) -> Template:
        """All that it sends, says and writes."""
        written = [part for write in self.writes for part in write.template]
        return (*self.effect_parts, *self.words, *written)

    @property
    def terms(self) -> list[Expression]:
        """The parts of its own `when` that `&&` joins."""
        return operands(self.when, "&&") if self.when else []

    @property
    def guards(self) -> tuple[Expression, ...]:
        """Every `when` that must hold for it to run, outermost first."""
        return conditions(list(self.lineage()))

    @property
    def places(self) -> tuple[Path, ...]:
        """Its path, and those of the reduces that it would move with."""
        return tuple(each.path for each in self.lineage())

    @property
    def reduce_places(self) -> tuple[Path, ...]:
        """Where an edit can change how often it repeats."""
        return (*self.places, *((*path, "over") for path in self.places[1:]))

    @property
    def effect_parts(self) -> Template:
        return tuple([part for field in self.effect for template in field.templates for part in template])

    @property
    def effect_text(self) -> str:
        """`git ["push"]`, `GET https://…`."""
        return " ".join(map(self.field_text, self.effect))

    @property
    def subject_text(self) -> str:
        return show(respelled(self.subject, self.aliases)) if self.subject else ""

    def field_text(self, field: Field) -> str:
        texts = [self.spelled(template) for template in field.templates]
        return json_text(texts) if field.is_list else texts[0]

    def spelled(self, template: Template) -> str:
        return show_template(tuple(p if isinstance(p, str) else respelled(p, self.aliases) for p in template))

    def lineage(self) -> Iterator["Operation"]:
        """Itself, then the reduces around it from the innermost."""
        operation: Operation | None = self
        while operation:
            yield operation
            operation = operation.parent

    def descendants(self) -> Iterator["Operation"]:
        """What a reduce holds at any depth, in the order that it runs."""
        for each in self.inside:
            yield each
            yield from each.descendants()


def conditions(levels: Sequence[Operation]) -> tuple[Expression, ...]:
    """The `when` of a step and of reduces around it, outermost first."""
    return tuple(each.when for each in reversed(levels) if each.when)


def guard_text(levels: Sequence[Operation]) -> str:
    """The `when` of each, as one condition."""
    guards = [respelled(each.when, each.aliases) for each in reversed(levels) if each.when]
    return " && ".join(show(each, PRECEDENCE["&&"] if len(guards) > 1 else 0) for each in guards) or "always"


def is_reworded(old: Operation, new: Operation) -> bool:
    """Wrapping the lines in another way is no rewording."""
    return old.words != new.words and _unwrapped(old.words) != _unwrapped(new.words)


def _unwrapped(words: Template) -> list[str | Expression]:
    parts = [re.sub(r"\s+", " ", part) if isinstance(part, str) else part for part in words]
    if parts and isinstance(last := parts[-1], str):
        parts[-1] = last.rstrip()
    # An agent's program would take a prompt that starts with a dash for an option.
    if parts and isinstance(first := parts[0], str) and not first.startswith(" -"):
        parts[0] = first.lstrip()
    return [part for part in parts if part != ""]
