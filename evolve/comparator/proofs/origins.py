"""Where one name gets its value from in each spec, and how that differs."""

from msgspec import Struct

from evolve.analysis.conditions.domains import Name
from evolve.comparator.normal.operations import Write
from evolve.comparator.normal.outline import Outline
from evolve.comparator.normal.spelling import value_text
from evolve.comparator.proofs.matching import Matching
from evolve.comparator.proofs.reads import Reads
from evolve.spec.model import HttpStep
from evolve.spec.paths import Path
from evolve.spec.values import UNDEFINED, Value, same_json
from evolve.spec.wording import quoted

_DONE = {"save": "saved", "incr": "incremented", "set": "set", "append": "appended to"}


class Cause(Struct, frozen=True):
    """The edit through which a name may hold another value."""

    message: str
    path: Path | None
    base_path: Path | None
    before: str | None = None
    after: str | None = None


class Origins:
    def __init__(self, base: Outline, candidate: Outline, matching: Matching) -> None:
        self._base, self._candidate = base, candidate
        self._matching = matching
        self._other_starts = _other_starts(base, candidate)
        self._other_writers = {
            variable: cause
            for variable in candidate.writes | base.writes
            if (cause := self._first_other_writer(*self.writes(variable)))
        }
        self._overwritten_at: dict[str, int] = {}
        for variable, writes in candidate.writes.items():
            for write in writes:
                if write.writer.how in ("save", "set") and not (write.by.when or write.by.parent):
                    self._overwritten_at.setdefault(variable, write.clock)

    def writes(self, variable: str) -> tuple[list[Write], list[Write]]:
        """They correspond one to one, unless `cause` finds that they do not."""
        return self._base.writes.get(variable, []), self._candidate.writes.get(variable, [])

    def cause(self, name: Name, at: Reads, *, any_init: bool) -> Cause | None:
        """Without `any_init`, an `init` that is always overwritten before the read does not count."""
        start = self._other_starts.get(name)
        if name[0] != "state" or len(name) < 2:
            return start
        variable = name[1]
        if start and (any_init or self._overwritten_at.get(variable, at.clock) >= at.clock):
            return start
        return self._other_writers.get(variable) or self._other_moment(variable, at)

    def _other_moment(self, variable: str, at: Reads) -> Cause | None:
        before = self._base.writes_before(variable, at.base_clock)
        after = self._candidate.writes_before(variable, at.clock)
        if before == after:
            return None
        old, new = (writes[min(before, after)].by for writes in self.writes(variable))
        order = "after" if after > before else "before"
        return Cause(f"{state(variable)} is now read {order} {new.name} writes it", new.path, old.path)

    def _first_other_writer(self, olds: list[Write], news: list[Write]) -> Cause | None:
        before = {(self._matching.successor.get(old.by, old.by), old.writer.how): old for old in olds}
        after = {(new.by, new.writer.how): new for new in news}
        for key, new in after.items():
            if (old := before.get(key)) is None:
                return Cause(_writing(new, "is now"), new.writer.path, None, None, _source(new))
            if old.value != new.value:
                message = f"{_writing(new, 'is')} from another value"
                return Cause(message, new.writer.path, old.writer.path, _source(old), _source(new))
        for key, old in before.items():
            if key not in after:
                return Cause(_writing(old, "is no longer"), None, old.writer.path, _source(old))
        for (key, old), new in zip(before.items(), news, strict=True):
            if after[key] is not new:
                return Cause(f"{_writing(new, 'is')} in another order", new.by.path, old.by.path)
        return None


def _other_starts(base: Outline, candidate: Outline) -> dict[Name, Cause]:
    old, new = _starts(base), _starts(candidate)
    causes = {}
    for name in new | old:
        if not same_json(before := old.get(name, UNDEFINED), after := new.get(name, UNDEFINED)):
            path = ("state", "vars", name[1], "init") if name[0] == "state" else (*name, "default")
            message = f"{quoted('.'.join(name))} has another `{path[-1]}`"
            causes[name] = Cause(message, path, path, value_text(before), value_text(after))
    if (base.spec.meta.description is None) != (candidate.spec.meta.description is None):
        causes["meta",] = Cause("a bare `meta` has other keys", ("meta",), ("meta",))
    return causes


def _starts(outline: Outline) -> dict[Name, Value]:
    starts: dict[Name, Value] = {("inputs", name): each.default for name, each in outline.spec.inputs.items()}
    return starts | {("state", name): each.init for name, each in outline.spec.state.vars.items()}


def state(variable: str) -> str:
    return quoted(f"state.{variable}")


def _writing(write: Write, verb: str) -> str:
    return f"{state(write.writer.variable)} {verb} {_DONE[write.writer.how]} by {write.by.name}"


def _source(write: Write) -> str | None:
    if write.writer.how == "save":
        enveloped = isinstance(write.by.source, HttpStep) and write.by.source.envelope
        return f"{write.writer.value} of the envelope" if enveloped else str(write.writer.value)
    if write.writer.how == "incr":
        return None
    return value_text(write.by.spelled(write.template) if write.template else write.writer.value)
