"""One form for all that a loop does: steps, `gates` entries, the exit action and the hook."""

from collections.abc import Hashable, Iterator
from typing import Literal

from msgspec import Struct

from evolve.comparator.meaning.effects import Effect
from evolve.spec.expressions.tree import Expression, Template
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
        return {"exit": "the exit action", "hook": "the completion hook"}.get(self.role, "a `gates` entry")

    def lineage(self) -> Iterator["Operation"]:
        """Itself, then the reduces around it from the innermost."""
        operation: Operation | None = self
        while operation:
            yield operation
            operation = operation.parent
