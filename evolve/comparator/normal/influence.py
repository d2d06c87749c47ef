"""Which steps of one spec touch the world, and which of its values steer them."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from evolve.analysis.conditions.domains import Name, names_in
from evolve.comparator.caching import cached_method
from evolve.comparator.normal.compilers import breaks_line
from evolve.comparator.normal.operations import EFFECTS, Operation
from evolve.comparator.normal.outline import Outline
from evolve.comparator.normal.shell import only_prints
from evolve.comparator.normal.tools import has_tools
from evolve.spec.expressions.tree import Expression, Reference, Template, names_under
from evolve.spec.values import is_number


class Influence:
    def __init__(self, outline: Outline) -> None:
        self.outline = outline

    def uses_workspace(self, operation: Operation) -> bool:
        """Any command or request may read and write it, and so may an agent with tools."""
        if operation.kind == "agent":
            return has_tools(operation, self.outline.compiler)
        return operation.kind in EFFECTS and not self.prints(operation)

    def is_idle(self, operation: Operation) -> bool:
        """It only prints, and nothing steers by what it writes."""
        return self.prints(operation) and not self.steering_writes(operation)

    def words_matter(self, operation: Operation) -> bool:
        """Whether its words can do anything: they reach a person, tools, or an answer that steers."""
        return (
            operation.kind == "approval"
            or self.uses_workspace(operation)
            or any(write.writer.how == "save" and self.steers(write.name) for write in operation.writes)
        )

    def steering_writes(self, operation: Operation) -> set[Name]:
        return {write.name for write in operation.writes if self.steers(write.name)}

    def steers(self, name: Name) -> bool:
        """Whether a value reaches the exit, a cap, a guard, an effect or words that matter, by any chain."""
        return name in self._steering

    @cached_method
    def can_crash(self, variable: str) -> bool:
        """An `append` fails the run once another write has left something else than a list."""
        writers = [each.writer for each in self.outline.writes.get(variable, ())]
        return any(each.how == "append" for each in writers) and not all(
            each.how == "append" or isinstance(each.value, list) for each in writers
        )

    @cached_property
    def last_at_work(self) -> Operation | None:
        """The body's last effect that is not idle."""
        effects = (each for each in reversed(self.outline.operations) if each.kind in EFFECTS)
        return next((each for each in effects if each.role == "body" and not self.is_idle(each)), None)

    @cached_property
    def readers(self) -> dict[Name, list[Operation]]:
        readers = defaultdict(list)
        for operation in self.outline.operations:
            for name in operation.reads:
                readers[name].append(operation)
        return dict(readers)

    @cached_property
    def read_outside_conditions(self) -> set[Name]:
        """The names in a template, in a reduce's `over` or in the fingerprint."""
        operations = self.outline.operations
        walked = (each.subject or "" for each in operations if each.kind == "reduce")
        filled = (part for each in operations for part in each.template_parts)
        return set(names_in(self.outline.fingerprint or "", *walked, *filled))

    @cached_property
    def _steering(self) -> set[Name]:
        outline = self.outline
        pending = list(names_in(outline.until, outline.fingerprint or "", *self._direct_uses()))
        found = set(pending)
        for name in pending:
            for write in outline.writes.get(name[-1], ()) if name[0] == "state" else ():
                by = write.by
                asked = (*by.words, *by.effect_parts) if write.writer.how == "save" else ()
                sources = [
                    each for each in names_in(by.when or "", *write.template, *asked) if each not in found
                ]
                found.update(sources)
                pending += sources
        return found

    def _direct_uses(self) -> Iterator[str | Expression]:
        for each in self.outline.operations:
            if not self.prints(each):
                yield from (each.when or "", each.subject or "", *each.effect_parts)
                if each.kind == "approval" or self.uses_workspace(each):
                    yield from each.words

    @cached_method
    def prints(self, operation: Operation) -> bool:
        if operation.kind != "shell":
            return False
        command, *arguments = operation.effect
        if self.outline.compiler.is_prose and not self._prints_as_one_line(operation):
            return False
        if not arguments:
            script = self._filled(command.parts)
            return script is not None and only_prints(script)
        # No shell reads these, so any value may be printed, but for the environment's.
        if any(name[0] == "env" for name in names_in(*operation.effect_parts)):
            return False
        if command.parts == ("printf",):
            pattern = self._filled(next(iter(arguments[0].templates), ()))
            return pattern is not None and not pattern.startswith("-")
        return command.parts in (("echo",), ("true",))

    def _prints_as_one_line(self, command: Operation) -> bool:
        """That is how a guide shows it, and `claude-native` does not quote the arguments."""
        words = [self._filled(each) for field in command.effect for each in field.templates]
        line = " ".join(word or "" for word in words)
        return None not in words and not breaks_line(line) and only_prints(line)

    def _filled(self, template: Template) -> str | None:
        """Templates are not quoted, so only a number that the loop itself counts is safe in a script."""
        if not all(isinstance(part, str) or self._is_number(part) for part in template):
            return None
        return "".join(part if isinstance(part, str) else "0" for part in template)

    def _is_number(self, part: Expression) -> bool:
        if not isinstance(part, Reference) or len(part.names) > 2:
            return False
        return part.names == ("iteration",) or any(map(self._holds_numbers, names_under("state", part)))

    @cached_method
    def _holds_numbers(self, variable: str) -> bool:
        declared = self.outline.variables.get(variable)
        writers = [write.writer for write in self.outline.writes.get(variable, ())]
        return (
            declared is not None
            and is_number(declared.init)
            and all(each.how == "incr" or (each.how == "set" and is_number(each.value)) for each in writers)
        )
