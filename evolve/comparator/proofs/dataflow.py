"""Whether what both specs read still holds what it held, through any chain of writers.

An unchanged `when: state.risk != 'low'` is weakened by a new step that sets `risk`, by another `init`, or by
an edit of the guard of the step that saves it. A `CauseFinder` walks from the read back to such edits.
"""

from collections.abc import Callable, Container, Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from evolve.analysis.conditions.domains import Name, names_in
from evolve.comparator.normal.effects import changed_fields
from evolve.comparator.normal.influence import Influence
from evolve.comparator.normal.operations import Operation, Write, guard_text, is_reworded
from evolve.comparator.proofs.constants import unnoticed_writes
from evolve.comparator.proofs.guards import GuardGap, Guards, Reads, reads_of
from evolve.comparator.proofs.matching import Matching
from evolve.comparator.proofs.origins import MOST_WRITERS, Cause, Origins, state
from evolve.spec.paths import Path

Excuse = Callable[[Write], bool]
"""Whether a gate lets the candidate make this write in fewer cases, for the one read that it asks about."""


class Affected(Struct, frozen=True):
    """All that a change can reach. The rest needs no look, so a small change to a large spec is quick."""

    pairs: list[tuple[Operation, Operation]]
    """The operations that changed, moved, or read a name below, and those inside such a reduce."""
    names: set[Name]


def affected_by(starts: Iterable[Name], matching: Matching, candidate: Influence) -> Affected:
    def is_edited(old: Operation, new: Operation) -> bool:
        if new.kind == "reduce":  # the steps in it speak for themselves
            return (old.when, old.subject) != (new.when, new.subject)
        return not matching.is_unchanged(old, new)

    edited = [new for old, new in matching.pairs if new in matching.moved or is_edited(old, new)]
    pending: list[Operation | Name] = [*starts, *edited, *matching.added, *matching.removed]
    seen = set(pending)
    for node in pending:
        if isinstance(node, Operation):
            writes = (*node.writes, *matching.predecessor.get(node, node).writes)
            reached: Iterable[Operation | Name] = (*node.inside, *(write.name for write in writes))
        else:
            reached = candidate.readers.get(node, ())
        pending += (fresh := [each for each in dict.fromkeys(reached) if each not in seen])
        seen.update(fresh)
    pairs = [pair for pair in matching.pairs if pair[1] in seen]
    return Affected(pairs, {each for each in seen if isinstance(each, tuple)})


class _WritingStep(Struct, frozen=True):
    """A step as the writer of a variable."""

    old: Operation
    new: Operation
    saves: bool


_Node = Name | Reads | _WritingStep


class CauseFinder:
    """One gate's walk from reads back to the edits behind them. It gives each cause once, to the first read.

    With `strict`, as for the exit, every `init` counts, and so does what a writer runs or is told. Otherwise
    those are left to the gates that judge the writer itself.
    """

    def __init__(
        self,
        origins: Origins,
        guards: Guards,
        affected: Affected,
        both_only_print: Callable[[Operation, Operation], bool],
        *,
        strict: bool,
    ) -> None:
        self._origins, self._guards, self._affected = origins, guards, affected
        self._both_only_print, self._strict = both_only_print, strict
        self._seen: set[tuple[_Node | Cause, bool]] = set()

    def causes(self, places: Iterable[Reads], excuse: Excuse | None = None) -> Iterator[Cause]:
        """The reasons why these reads may give other values than they did."""
        pending: list[tuple[Iterator[_Node | Cause], bool]]
        pending = [(self._of_reads(place, excuse), False) for place in places]
        for sources, in_guard in pending:
            for source in sources:
                if (source, False) in self._seen or (source, in_guard) in self._seen:
                    continue
                self._seen.add((source, in_guard))
                if isinstance(source, Cause):
                    yield replace(source, is_of_timing=True) if in_guard else source
                elif isinstance(source, Reads):
                    pending.append((self._of_reads(source), in_guard))
                elif isinstance(source, _WritingStep):
                    pending += ((self._of_timing(source), True), (self._of_answer(source), in_guard))
                else:
                    pending.append((self._of_variable(source[1]), in_guard))

    def _of_reads(self, reads: Reads, excuse: Excuse | None = None) -> Iterator[_Node | Cause]:
        for name in reads.names:
            start = self._origins.starts.get(name)
            if start and (self._strict or self._origins.sees_start(name, reads)):
                yield start
            if name[0] != "state" or len(name) < 2:
                continue
            yield from self._origins.moved_reads(name[1], reads)
            if name not in self._affected.names:
                continue
            writes = self._origins.writes(name[1]).pairs
            if len(writes) > MOST_WRITERS:
                yield name
                continue
            unnoticed = unnoticed_writes(name, writes, reads)
            excused = unnoticed | {new for _, new in writes if excuse and excuse(new)}
            if not self._strict:
                excused.update(new for old, new in writes if self._origins.always_precedes(old, new, reads))
            yield from self._of_variable(name[1], excused, unnoticed) if excused else [name]

    def _of_variable(
        self, variable: str, excused: Container[Write] = (), unnoticed: Iterable[Write] = ()
    ) -> Iterator[_Node | Cause]:
        """The reader does not depend on when an `excused` write happens, or on an `unnoticed` one's value."""
        writes, ignored = self._origins.writes(variable), {each.writer.path for each in unnoticed}
        yield from (cause for cause in writes.causes if cause.path not in ignored)
        for old, new in writes.pairs:
            if new not in excused:
                yield _WritingStep(old.by, new.by, new.writer.how == "save")
            known = set(names_in(*old.template))
            if shared := tuple(name for name in names_in(*new.template) if name in known):
                yield Reads(shared, old.clock, new.clock, (old.by, new.by))

    def _of_timing(self, writing: _WritingStep) -> Iterator[Reads | Cause]:
        """What decides whether a step writes, and how often."""
        old, new = writing.old, writing.new
        for wider in (True, False):
            found = self._guards.compare(old, new, wider=wider)
            if isinstance(found, GuardGap):
                yield self._other_guard(new, found)
            yield from found.reads if isinstance(found, GuardGap) else found
        if (walked := self._guards.reduced(old, new)) is None:
            message = _as_writer(new, "has other reduces around it")
            yield Cause(message, new.path, old.path, also=new.reduce_places)
        yield from walked or ()

    def _of_answer(self, writing: _WritingStep) -> Iterator[Reads | Cause]:
        """What a step does, and for a `save`, all that decides what it gets back."""
        old, new = writing.old, writing.new
        if not self._strict or self._both_only_print(old, new):
            return
        for key, was, now in changed_fields(old.effect, new.effect):
            texts = old.field_text(was) if was else None, new.field_text(now) if now else None
            yield _in_field(old, new, key, f"has another `{key[-1]}`", *texts)
        if writing.saves:
            if is_reworded(old, new):
                texts = old.spelled(old.words), new.spelled(new.words)
                yield _in_field(old, new, ("prompt",), "has another prompt", *texts)
            yield reads_of((*new.words, *new.effect_parts), old, new)

    def _other_guard(self, writer: Operation, found: GuardGap) -> Cause:
        before, after = guard_text(found.olds), guard_text(found.news)
        if before == after and found.gap.defaults:
            return self._origins.starts["inputs", found.gap.defaults[0]]
        message = _as_writer(writer, "may run in other cases")
        return Cause(message, *found.paths, before, after, found.places)


def _in_field(
    old: Operation, new: Operation, key: Path, change: str, before: str | None, after: str | None
) -> Cause:
    return Cause(_as_writer(new, change), (*new.path, *key), (*old.path, *key), before, after)


def _as_writer(operation: Operation, change: str) -> str:
    written = ", ".join(state(write.variable) for write in operation.writes[:3])
    return f"{operation.name}, which writes {written}, {change}"
