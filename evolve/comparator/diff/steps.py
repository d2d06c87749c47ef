"""Every edit between two specs: settings, and steps added, removed, renamed, moved and changed."""

from collections.abc import Iterator

from msgspec.structs import replace

from evolve.comparator.diff.edits import Edit
from evolve.comparator.diff.fields import Differ
from evolve.comparator.excerpts import one_line
from evolve.comparator.normal.operations import Operation
from evolve.comparator.normal.outline import Outline
from evolve.comparator.pair import Pair
from evolve.spec.model import Approval, ReduceStep
from evolve.spec.values import Value

_LISTED_AS_STEPS = ("body", "gates", "terminate.on_exit", "observe.hooks.completed")
_SHOWN_OTHERWISE = ("step.id", "step.kind", "step.as", "step.after", "step.body")


def edits_of(pair: Pair) -> Iterator[Edit]:
    settings = Differ(pair.old.speller, pair.new.speller, _LISTED_AS_STEPS)
    yield from settings.of_parts("", pair.old.spec, pair.new.spec, (), ())
    for new in pair.new.operations:
        if old := pair.matching.predecessor.get(new):
            yield from (replace(edit, old=old, new=new) for edit in _of_step(pair, old, new))
        else:
            yield Edit("added", "step", new.path, None, after=_whole(new), summary=f"+ {_gist(new)}", new=new)
    for old in pair.matching.removed:
        yield Edit("removed", "step", None, old.path, before=_whole(old), summary=f"- {_gist(old)}", old=old)


def _of_step(pair: Pair, old: Operation, new: Operation) -> Iterator[Edit]:
    if new in pair.matching.moved:
        before, after = _place(pair.old, old), _place(pair.new, new)
        summary = f"now {after}, was {before}" if before != after else f"moved, and still {after}"
        yield Edit("moved", "step", new.path, old.path, before, after, summary)
    # Python takes 1 for true, and the normal form knows only today's keys, so both must agree.
    if old.source != new.source or not pair.matching.is_unchanged(old, new):
        yield from _renamings(old, new)
        fields = Differ(
            pair.old.speller.inside(old.aliases), pair.new.speller.inside(new.aliases), _SHOWN_OTHERWISE
        )
        yield from fields.of_parts("step", old.source, new.source, old.path, new.path)


def _renamings(old: Operation, new: Operation) -> Iterator[Edit]:
    if old.id and new.id and old.id != new.id:
        yield Edit("renamed", "step.id", new.path, old.path, old.id, new.id, f"renamed from {old.name}")
    was, now = old.source, new.source
    if isinstance(was, ReduceStep) and isinstance(now, ReduceStep) and was.alias != now.alias:
        yield Edit("renamed", "step.as", (*new.path, "as"), (*old.path, "as"), was.alias, now.alias)
    if isinstance(was, Approval) != isinstance(now, Approval):
        before, after = (
            "a gates entry" if isinstance(each, Approval) else "a breakpoint" for each in (was, now)
        )
        yield Edit("changed", "step", new.path, old.path, before, after, f"now {after}, was {before}")


def _place(side: Outline, operation: Operation) -> str:
    earlier = side.operations[operation.position - 1] if operation.position else None
    if earlier is operation.parent:
        return f"first in {earlier.name}" if earlier else "first"
    while earlier and earlier.parent is not operation.parent:
        earlier = earlier.parent
    inside = f" in {operation.parent.name}" if operation.parent else ""
    return f"after {earlier.name}{inside}" if earlier else "first"


def _whole(operation: Operation) -> Value:
    """A reduce gives only the ids of its steps, which are listed by themselves."""
    source = operation.source
    return (
        replace(source, body=tuple(step.id for step in source.body))
        if isinstance(source, ReduceStep)
        else source
    )


def _gist(operation: Operation) -> str:
    if operation.subject:
        detail = f"{'over' if operation.kind == 'reduce' else 'until'} {operation.subject_text}"
    elif operation.kind == "sleep":
        detail = f"for {operation.settings}"
    else:
        detail = operation.spelled(operation.words) or operation.effect_text
    return f"{'sleep' if operation.kind == 'wait' else operation.kind}: {one_line(detail)}"
