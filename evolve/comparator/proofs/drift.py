"""Whether what both specs read still holds what it held, through any chain of writers."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from msgspec import Struct

from evolve.analysis.conditions.domains import Name
from evolve.comparator.normal.operations import Operation, Write, guard_text, is_reworded
from evolve.comparator.proofs.guards import Breach, Guards
from evolve.comparator.proofs.origins import Cause, Origins, state
from evolve.comparator.proofs.reads import Reads, reads
from evolve.spec.paths import Path

_MOST_CAUSES = 3
_MOST_EXCUSED = 8

Excuse = Callable[[Write], bool]
"""Whether it is all the same to one reader if the candidate makes this write in fewer cases."""


class _Writing(Struct, frozen=True):
    """A step as the writer of a variable."""

    old: Operation
    new: Operation
    saves: bool


_Node = Name | Reads | _Writing


class Drift:
    """With `strict`, as for the exit, every `init` counts, and so does what a writer runs or is told.

    Otherwise `effect-expansion` reports a command or a request at its own step, and a prompt is only words.
    """

    def __init__(self, origins: Origins, guards: Guards, *, strict: bool) -> None:
        self._origins, self._guards = origins, guards
        self._strict = strict
        self._causes: dict[_Node, Cause | None] = {}
        self._found: dict[Reads, dict[Name, Cause]] = {}

    def causes(self, places: Iterable[Reads], excuse: Excuse | None = None) -> list[Cause]:
        """The first few reasons why these reads may give other values than they did."""
        found: list[Cause] = []
        for place in places:
            changed = self._changed(place)
            causes: Iterable[Cause | None] = changed.values()
            if excuse and len(changed) <= _MOST_EXCUSED:
                causes = (self._direct(name, place) or self._unexcused(name, excuse) for name in changed)
            found += dict.fromkeys(islice(filter(None, causes), _MOST_CAUSES))
        return found

    def _changed(self, place: Reads) -> dict[Name, Cause]:
        if place not in self._found:
            causes = ((name, self._direct(name, place) or self._behind(name)) for name in place.names)
            self._found[place] = {name: cause for name, cause in causes if cause}
        return self._found[place]

    def _unexcused(self, name: Name, excuse: Excuse) -> Cause | None:
        if len(self._origins.writes(name[1])[1]) > _MOST_EXCUSED:
            return self._behind(name)
        return next(filter(None, map(self._behind, self._of_variable(name[1], excuse))), None)

    def _direct(self, name: Name, place: Reads) -> Cause | None:
        return self._origins.cause(name, place, any_init=self._strict)

    def _behind(self, start: _Node) -> Cause | None:
        """Visits all that `start` depends on, once for all questions, then carries each cause back."""
        if start in self._causes:
            return self._causes[start]
        causes: dict[_Node, Cause | None] = {start: None}
        dependents: dict[_Node, list[_Node]] = defaultdict(list)
        pending: list[_Node] = [start]
        for node in pending:
            for source in self._sources(node):
                if isinstance(source, Cause):
                    causes[node] = source
                    break
                if source not in causes and source not in self._causes:
                    pending.append(source)
                causes.setdefault(source, self._causes.get(source))
                dependents[source].append(node)
        changed = [node for node, cause in causes.items() if cause]
        for node in changed:
            for dependent in dependents.get(node, ()):
                if not causes[dependent]:
                    causes[dependent] = causes[node]
                    changed.append(dependent)
        self._causes |= causes  # last, so that an error leaves nothing marked as unchanged
        return causes[start]

    def _sources(self, node: _Node) -> Iterator[_Node | Cause]:
        if isinstance(node, Reads):
            yield from (self._direct(name, node) or name for name in node.names)
        elif isinstance(node, _Writing):
            yield from self._of_writing(node)
        elif node[0] == "state" and len(node) > 1:
            yield from self._of_variable(node[1])

    def _of_variable(self, variable: str, excuse: Excuse | None = None) -> Iterator[_Writing | Reads]:
        for old, new in zip(*self._origins.writes(variable), strict=True):
            if not (excuse and excuse(new)):
                yield _Writing(old.by, new.by, new.writer.how == "save")
            if new.template:
                yield reads(new.template, old.clock, new.clock)

    def _of_writing(self, writing: _Writing) -> Iterator[Reads | Cause]:
        """What decides whether a step writes, and for a `save`, what it gets back."""
        old, new = writing.old, writing.new

        def cause(change: str, key: Path = (), before: str | None = None, after: str | None = None) -> Cause:
            written = ", ".join(state(write.writer.variable) for write in new.writes[:_MOST_CAUSES])
            message = f"{new.name}, which writes {written}, {change}"
            return Cause(message, (*new.path, *key), (*old.path, *key), before, after)

        for wider in (True, False):
            found = self._guards.compare(old, new, wider=wider)
            if isinstance(found, Breach):
                yield cause(
                    "may run in other cases", ("when",), guard_text(found.olds), guard_text(found.news)
                )
            else:
                yield from found
        walked = self._guards.reduced(old, new)
        yield from [cause("has other reduces around it")] if walked is None else walked
        if not self._strict:
            return
        if old.effect != new.effect:
            yield cause("does something else", (), old.effect_text, new.effect_text)
        if writing.saves:
            if is_reworded(old, new):
                yield cause("has another prompt", ("prompt",), old.spelled(old.words), new.spelled(new.words))
            yield reads((*new.words, *new.effect_parts), old.clock, new.clock)
