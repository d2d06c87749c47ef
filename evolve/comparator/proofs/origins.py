"""Where one name gets its value from in each spec, and how that differs."""

from collections.abc import Iterator
from itertools import combinations, pairwise

from msgspec import Struct

from evolve.analysis.conditions.domains import Name
from evolve.comparator.caching import cached_method
from evolve.comparator.normal.operations import Operation, Write
from evolve.comparator.normal.outline import Outline
from evolve.comparator.normal.spelling import value_text
from evolve.comparator.proofs.guards import Reads
from evolve.comparator.proofs.matching import Matching
from evolve.comparator.proofs.order import Ordering
from evolve.spec.expressions.tree import names_under
from evolve.spec.model import HttpStep
from evolve.spec.paths import Path
from evolve.spec.values import UNDEFINED, Value, same_json
from evolve.spec.wording import quoted

_DONE = {"save": "saved", "incr": "incremented", "set": "set", "append": "appended to"}
MOST_WRITERS = 16
"""A variable with more gets no writer-by-writer allowances, which keeps each read of it cheap."""


class Cause(Struct, frozen=True):
    """An edit through which a name may hold another value."""

    message: str
    path: Path | None
    base_path: Path | None
    before: str | None = None
    after: str | None = None
    also: tuple[Path, ...] = ()
    """Other places in the candidate where that edit may stand."""
    is_of_timing: bool = False
    """The edit changes whether or when a writer runs, and not what it writes."""
    is_of_start: bool = False
    """The edit is to an `init` or a `default`."""


class Writes(Struct, frozen=True):
    """The writes of one variable."""

    pairs: list[tuple[Write, Write]]
    """Those that both specs make, in the candidate's order."""
    causes: list[Cause]


class Origins:
    def __init__(self, base: Outline, candidate: Outline, matching: Matching, order: Ordering) -> None:
        self._base, self._candidate = base, candidate
        self._matching, self._order = matching, order
        self.starts = _other_starts(base, candidate)
        """The names with another `init` or `default`."""

    def sees_start(self, name: Name, at: Reads) -> bool:
        """False where a step always overwrites the `init` before this read, in both specs."""
        old, new = at.readers or (None, None)
        return name[0] != "state" or not (
            _is_overwritten(self._base, name[1], at.base_clock, old)
            and _is_overwritten(self._candidate, name[1], at.clock, new)
        )

    def always_precedes(self, old: Write, new: Write, at: Reads) -> bool:
        """Whether, in both specs, this write gives the variable a fresh value each time before this read."""
        if not at.readers:
            return False
        was, now = at.readers
        return _overwrites(self._base, old, at.base_clock, was) and _overwrites(
            self._candidate, new, at.clock, now
        )

    def inits(self, variable: str) -> tuple[Value, Value]:
        return self._base.variables[variable].init, self._candidate.variables[variable].init

    def moved_reads(self, variable: str, at: Reads) -> Iterator[Cause]:
        """The writes that this read has moved to the other side of."""
        writes, reader = self.writes(variable), at.readers[1] if at.readers else None
        pairs = writes.pairs
        if len(pairs) > MOST_WRITERS:
            if writes.causes:
                return
            # The writes correspond in order, so one is enough to show that the read has moved.
            counts = (
                self._base.writes_before(variable, at.base_clock),
                self._candidate.writes_before(variable, at.clock),
            )
            pairs, reader = pairs[min(counts) : min(counts) + 1], None
        for old, new in pairs:
            is_after = new.clock < at.clock
            if (old.clock < at.base_clock) != is_after and not self._never_meet(new.by, reader):
                side = "after" if is_after else "before"
                message = f"{state(variable)} is now read {side} {new.by.name} writes it"
                also = (*new.by.places, *(at.readers[1].places if at.readers else ()))
                was, now = (
                    at.readers if at.readers and at.readers[1] in self._matching.moved else (old.by, new.by)
                )
                yield Cause(message, now.path, was.path, also=also, is_of_timing=True)

    def _never_meet(self, writer: Operation, reader: Operation | None) -> bool:
        return reader in self._matching.predecessor and self._order.exclusive(writer, reader)

    @cached_method
    def writes(self, variable: str) -> Writes:
        successor = self._matching.successor
        before = {(successor.get(w.by, w.by), w.writer.how): w for w in self._base.writes.get(variable, ())}
        pairs, causes = [], []
        for new in self._candidate.writes.get(variable, ()):
            if (old := before.pop((new.by, new.writer.how), None)) is None:
                causes.append(Cause(_writing(new, "is now"), new.writer.path, None, None, _source(new)))
                continue
            pairs.append((old, new))
            if old.value != new.value:
                causes.append(_other_value(old, new))
        for old in before.values():
            is_gone = old.by not in successor
            causes.append(
                Cause(_writing(old, "is no longer"), None, old.writer.path, _source(old), None, (), is_gone)
            )
        clocks = [old.clock for old, _ in pairs]
        return Writes(pairs, causes if clocks == sorted(clocks) else [*causes, *self._reordered(pairs)])

    def _reordered(self, pairs: list[tuple[Write, Write]]) -> Iterator[Cause]:
        few = len(pairs) <= MOST_WRITERS
        for (old, new), (old_next, new_next) in combinations(pairs, 2) if few else pairwise(pairs):
            commute = few and (
                new.writer.how == new_next.writer.how == "incr" or self._order.exclusive(new.by, new_next.by)
            )
            if old.clock > old_next.clock and not commute:
                message = f"{_writing(new, 'is now')} before {new_next.by.name} writes it"
                also = (*new.by.places, *new_next.by.places)
                yield Cause(message, new.by.path, old.by.path, also=also, is_of_timing=True)


def _is_overwritten(outline: Outline, variable: str, clock: int, reader: Operation | None) -> bool:
    writes = outline.writes.get(variable, [])[:MOST_WRITERS]
    return any(_overwrites(outline, write, clock, reader) for write in writes)


def _overwrites(outline: Outline, write: Write, clock: int, reader: Operation | None) -> bool:
    """It runs whenever the reader does, before it, and takes no notice of the variable's earlier value."""
    by = write.by
    if write.clock >= clock or write.writer.how not in ("save", "set"):
        return False
    runs = not (by.when or by.parent) or (reader is not None and outline.runs_with(by, reader))
    return runs and write.variable not in names_under("state", by.when or "", *write.template)


def _other_value(old: Write, new: Write) -> Cause:
    before, after = _source(old), _source(new)
    if before == after:
        message = f"{_writing(new, 'is')} from a template that now sees other writes of that step"
        return Cause(message, new.writer.path, old.writer.path)
    message = f"{_writing(new, 'is')} from another value"
    return Cause(message, new.writer.path, old.writer.path, before, after, ((*new.by.path, "envelope"),))


def _other_starts(base: Outline, candidate: Outline) -> dict[Name, Cause]:
    old, new = _starts(base), _starts(candidate)
    causes = {}
    for name in new | old:
        if not same_json(before := old.get(name, UNDEFINED), after := new.get(name, UNDEFINED)):
            path, base_path = _start_path(candidate, name), _start_path(base, name)
            message = f"{quoted('.'.join(name))} has another `{path[-1]}`"
            causes[name] = Cause(
                message, path, base_path, value_text(before), value_text(after), is_of_start=True
            )
    if (base.spec.meta.description is None) != (candidate.spec.meta.description is None):
        path = ("meta", "description")
        causes["meta",] = Cause("a bare `meta` has other keys", path, path)
    return causes


def _start_path(outline: Outline, name: Name) -> Path:
    if name[0] == "inputs":
        return (*name, "default")
    return "state", "vars", outline.declared_as.get(name[1], name[1]), "init"


def _starts(outline: Outline) -> dict[Name, Value]:
    starts: dict[Name, Value] = {("inputs", name): each.default for name, each in outline.spec.inputs.items()}
    return starts | {("state", name): each.init for name, each in outline.variables.items()}


def state(variable: str) -> str:
    return quoted(f"state.{variable}")


def _writing(write: Write, verb: str) -> str:
    return f"{state(write.variable)} {verb} {_DONE[write.writer.how]} by {write.by.name}"


def _source(write: Write) -> str | None:
    if write.writer.how == "save":
        enveloped = isinstance(write.by.source, HttpStep) and write.by.source.envelope
        return f"{write.writer.value} of the envelope" if enveloped else str(write.writer.value)
    if write.writer.how == "incr":
        return None
    return value_text(write.by.spelled(write.template) if write.template else write.writer.value)
