"""One form for all that a loop does: steps, `gates` entries, the exit action and the hook."""

from collections.abc import Hashable, Iterator, Sequence
from typing import Literal

from msgspec import Struct

from evolve.comparator.normal.effects import Effect, Field
from evolve.comparator.normal.spelling import json_text, respelled
from evolve.spec.expressions.tree import PRECEDENCE, Expression, Template, show, show_template
from evolve.spec.model import Approval, Step
from evolve.spec.paths import Path
from evolve.spec.walks import Action, Writer
from evolve.spec.wording import quoted

EFFECTS = ("shell", "http", "agent")


class Write(Struct, frozen=True, eq=False):
    writer: Writer
    by: "Operation"
    clock: int
    """How many writes, of any variable, come before it in an iteration."""
    value: Hashable
    template: Template = ()


class Operation(Struct, eq=False, kw_only=True):
    """Equal only to itself, so it can key a dict."""

    source: Step | Approval | Action
    kind: str
    """One of EFFECTS, `approval`, `sleep`, `wait` (a sleep with `until`) or `reduce`."""
    role: Literal["body", "exit", "hook"] = "body"
    id: str | None = None
    path: Path
    position: int
    clock: int
    """How many writes come before it in an iteration."""
    parent: "Operation | None" = None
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

    @property
    def name(self) -> str:
        if self.id is not None:
            return quoted(self.id)
        last = {"exit": "the exit action", "hook": "the completion hook"}
        return last.get(self.role) or f"`gates[{self.path[-1]}]`"

    @property
    def effect_parts(self) -> Template:
        return tuple(part for field in self.effect for part in field.parts)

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


def guard_text(levels: Sequence[Operation]) -> str:
    """The `when` of each, as one condition."""
    guards = [respelled(each.when, each.aliases) for each in reversed(levels) if each.when]
    return " && ".join(show(each, PRECEDENCE["&&"] if len(guards) > 1 else 0) for each in guards) or "always"


def is_reworded(old: Operation, new: Operation) -> bool:
    """Wrapping the lines in another way is no rewording."""
    return old.words != new.words and show_template(old.words).split() != show_template(new.words).split()
