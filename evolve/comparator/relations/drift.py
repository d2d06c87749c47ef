"""Whether a name that both specs read still holds what it held: its `init` or default, and its writers."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator

from msgspec import Struct

from evolve.comparator.meaning.effects import effect_parts, effect_text
from evolve.comparator.meaning.operations import Operation, Write
from evolve.comparator.meaning.outline import Outline
from evolve.comparator.meaning.spelling import value_text
from evolve.comparator.relations.guards import Guards, Read, guard_text, reads
from evolve.comparator.relations.matching import Matching
from evolve.comparator.relations.proofs import Gap
from evolve.spec.expressions.tree import show_template
from evolve.spec.model import HttpStep
from evolve.spec.paths import Path
from evolve.spec.values import same_json
from evolve.spec.wording import quoted

_DONE = {"save": "saved", "incr": "incremented", "set": "set", "append": "appended to"}


class Cause(Struct, frozen=True):
    message: str
    path: Path | None
    base_path: Path | None
    before: str | None = None
    after: str | None = None


class Drift:
    """With `strict`, every `init` counts, and so does the command or request behind a write.

    Without it those are left to `effect-expansion`, which reports them at the step itself.
    """

    def __init__(
        self, base: Outline, candidate: Outline, matching: Matching, guards: Guards, *, strict: bool
    ) -> None:
        self._base, self._candidate = base, candidate
        self._matching, self._guards = matching, guards
        self._strict = strict
        self._own_causes: dict[str, Cause | None] = {}
        self._overwritten_at: dict[str, int | None] = {}
        # The nodes are variables, and the steps that write them. A cause spreads to all that depends on it.
        self._causes: dict[Hashable, Cause] = {}
        self._dependents: dict[Hashable, list[Hashable]] = defaultdict(list)
        self._examined: set[Hashable] = set()
        for variable in candidate.writes | base.writes:
            self._examine(variable)
        self._spread()

    def causes(self, all_reads: Iterable[Read]) -> list[Cause]:
        """Why these reads may give other values than they did."""
        found = (self._cause_at(read) or self._causes.get(read.name) for read in all_reads)
        return list(dict.fromkeys(filter(None, found)))

    def _spread(self) -> None:
        pending = list(self._causes)
        for node in pending:
            for dependent in self._dependents.get(node, ()):
                if dependent not in self._causes:
                    self._causes[dependent] = self._causes[node]
                    pending.append(dependent)

    def _examine(self, variable: str) -> None:
        node = ("state", variable)
        olds, news = self._base.writes.get(variable, []), self._candidate.writes.get(variable, [])
        if cause := self._other_writers(variable):
            self._causes[node] = cause
            return
        for old, new in zip(olds, news, strict=True):
            self._depend(node, reads(new.template, old.clock, new.clock))
            saves = new.writer.how == "save"
            self._dependents[step := (new.by, saves)].append(node)
            if step not in self._examined:
                self._examined.add(step)
                self._depend(step, self._behind(old.by, new.by, saves, variable))

    def _depend(self, node: Hashable, sources: Iterable[Read | Cause]) -> None:
        for source in sources:
            if cause := source if isinstance(source, Cause) else self._cause_at(source):
                self._causes.setdefault(node, cause)
                return
            if isinstance(source, Read):
                self._dependents[source.name].append(node)

    def _other_writers(self, variable: str) -> Cause | None:
        if variable not in self._own_causes:
            olds, news = (side.writes.get(variable, []) for side in self._sides)
            self._own_causes[variable] = self._first_other_writer(olds, news)
        return self._own_causes[variable]

    def _first_other_writer(self, olds: list[Write], news: list[Write]) -> Cause | None:
        before = {(self._matching.successor.get(old.by, old.by), old.writer.how): old for old in olds}
        after = {(new.by, new.writer.how): new for new in news}
        for key, new in after.items():
            if (old := before.get(key)) is None:
                return Cause(_writing(new, "is now"), new.writer.path, None, None, _value_text(new))
            if old.value != new.value:
                message = f"{_writing(new, 'is')} from another value"
                return Cause(message, new.writer.path, old.writer.path, _value_text(old), _value_text(new))
        for key, old in before.items():
            if key not in after:
                return Cause(_writing(old, "is no longer"), None, old.writer.path, _value_text(old))
        for (key, old), new in zip(before.items(), news, strict=True):
            if after[key] is not new:
                return Cause(f"{_writing(new, 'is')} in another order", new.by.path, old.by.path)
        return None

    def _behind(self, old: Operation, new: Operation, saves: bool, variable: str) -> Iterator[Read | Cause]:
        """What decides whether a step writes, and for a `save`, what it gets back."""

        def cause(change: str, key: Path, before: str | None = None, after: str | None = None) -> Cause:
            message = f"{new.name} writes {_state(variable)} and {change}"
            return Cause(message, (*new.path, *key), (*old.path, *key), before, after)

        for wider in (True, False):
            found = self._guards.compare(old, new, wider=wider)
            if isinstance(found, Gap):
                yield cause("may run in other cases", ("when",), guard_text(old), guard_text(new))
            else:
                yield from found
        if not self._guards.same_reduces(old, new):
            yield cause("has other reduces around it", ())
        yield from self._guards.reduced_reads(old, new)
        if self._strict and old.effect != new.effect:
            yield cause("does something else", (), effect_text(old.effect), effect_text(new.effect))
        if saves:
            before, after = show_template(old.words), show_template(new.words)
            if before.split() != after.split():
                yield cause("has another prompt", ("prompt",), before, after)
            sent = effect_parts(new.effect) if self._strict else ()
            yield from reads((*new.words, *sent), old.clock, new.clock)

    def _cause_at(self, read: Read) -> Cause | None:
        """What differs for this read, apart from what the variable's writers depend on."""
        match read.name:
            case ("inputs", name) if name in self._base.spec.inputs or name in self._candidate.spec.inputs:
                old, new = (getattr(side.spec.inputs.get(name), "default", None) for side in self._sides)
                return _other_value(
                    f"{quoted(f'inputs.{name}')} has another default", ("inputs", name, "default"), old, new
                )
            case ("state", name):
                return self._other_start(name, read) or self._other_moment(name, read)
        return None

    @property
    def _sides(self) -> tuple[Outline, Outline]:
        return self._base, self._candidate

    def _other_start(self, variable: str, read: Read) -> Cause | None:
        old, new = (getattr(side.spec.state.vars.get(variable), "init", None) for side in self._sides)
        cause = _other_value(
            f"{_state(variable)} has another `init`", ("state", "vars", variable, "init"), old, new
        )
        return cause if cause and (self._strict or not self._is_overwritten(variable, read.clock)) else None

    def _is_overwritten(self, variable: str, clock: int) -> bool:
        if variable not in self._overwritten_at:
            certain = (
                write.clock
                for write in self._candidate.writes.get(variable, ())
                if write.writer.how in ("save", "set") and not (write.by.when or write.by.parent)
            )
            self._overwritten_at[variable] = next(certain, None)
        return (first := self._overwritten_at[variable]) is not None and first < clock

    def _other_moment(self, variable: str, read: Read) -> Cause | None:
        before = self._base.writes_before(variable, read.base_clock)
        after = self._candidate.writes_before(variable, read.clock)
        if before == after:
            return None
        olds, news = self._base.writes.get(variable, []), self._candidate.writes.get(variable, [])
        if cause := self._other_writers(variable):
            return cause
        old, new = olds[min(before, after)], news[min(before, after)]
        order = "after" if after > before else "before"
        return Cause(
            f"{_state(variable)} is now read {order} {new.by.name} writes it", new.by.path, old.by.path
        )


def _other_value(message: str, path: Path, old: object, new: object) -> Cause | None:
    return None if same_json(old, new) else Cause(message, path, path, value_text(old), value_text(new))


def _state(variable: str) -> str:
    return quoted(f"state.{variable}")


def _writing(write: Write, verb: str) -> str:
    return f"{_state(write.writer.variable)} {verb} {_DONE[write.writer.how]} by {write.by.name}"


def _value_text(write: Write) -> str | None:
    if write.writer.how == "save":
        enveloped = isinstance(write.by.source, HttpStep) and write.by.source.envelope
        return f"{write.writer.value} of the envelope" if enveloped else str(write.writer.value)
    if write.writer.how == "incr":
        return None
    return value_text(show_template(write.template) if write.template else write.writer.value)
