"""The differences between two bodies: steps added, removed, renamed, moved and changed."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from evolve.comparator.alignment import in_order
from evolve.comparator.diff.edits import Edit
from evolve.comparator.diff.fields import Fields
from evolve.comparator.excerpts import one_line
from evolve.comparator.normal.operations import Operation
from evolve.comparator.normal.spelling import Speller
from evolve.comparator.pair import Pair
from evolve.comparator.specfile import ValidSpec
from evolve.spec.model import Approval, ReduceStep
from evolve.spec.values import Value

_SHOWN_OTHERWISE = ("id", "kind", "as", "after", "body")


def step_differences(pair: Pair) -> Iterator[Edit]:
    matching = pair.matching
    moved = _moved(pair)
    for new in pair.candidate.outline.operations:
        if (old := matching.predecessor.get(new)) is None:
            yield Edit("added", new.path, None, after=_whole(new), summary=f"+ {_gist(new)}")
            continue
        if new in moved:
            before, after = _place(pair.base, old), _place(pair.candidate, new)
            yield Edit("moved", new.path, old.path, before, after, f"now {after}, was {before}")
        yield from _renamings(old, new)
        if not matching.is_unchanged(old, new):
            skipped = [(*new.path, key) for key in _SHOWN_OTHERWISE]
            fields = Fields(
                Speller(pair.base.spec.meta, old.aliases),
                Speller(pair.candidate.spec.meta, new.aliases),
                skipped,
            )
            yield from fields.of_parts(old.source, new.source, old.path, new.path)
    for old in matching.removed:
        yield Edit("removed", None, old.path, before=_whole(old), summary=f"- {_gist(old)}")


def _renamings(old: Operation, new: Operation) -> Iterator[Edit]:
    if old.id and new.id and old.id != new.id:
        yield Edit("renamed", new.path, old.path, old.id, new.id, f"renamed from {old.name}")
    was, now = old.source, new.source
    if isinstance(was, ReduceStep) and isinstance(now, ReduceStep) and was.alias != now.alias:
        yield Edit("renamed", (*new.path, "as"), (*old.path, "as"), was.alias, now.alias)
    if isinstance(was, Approval) != isinstance(now, Approval):
        before, after = (
            "a gates entry" if isinstance(each, Approval) else "a breakpoint" for each in (was, now)
        )
        yield Edit("changed", new.path, old.path, before, after, f"now {after}, was {before}")


def _moved(pair: Pair) -> set[Operation]:
    """As few as explain the new order. A step that moves takes its `gates` entries with it."""
    moved = set()
    successor = pair.matching.successor
    new_ids = {old.id: new.id for old, new in pair.matching.pairs if old.id} | {None: None}
    siblings: dict[Operation | None, list[tuple[int, int]]] = defaultdict(list)
    for old, new in pair.matching.pairs:
        if isinstance(old.source, Approval) and isinstance(new.source, Approval):
            if new_ids.get(old.source.after, "") != new.source.after:
                moved.add(new)
        elif (old.parent and successor.get(old.parent, old.parent)) is not new.parent:
            moved.add(new)
        elif new.role == "body":
            siblings[new.parent].append((new.position, old.position))
    for positions in siblings.values():
        strays = set(positions).difference(in_order(positions))
        moved.update(pair.candidate.outline.operations[position] for position, _ in strays)
    return moved


def _place(side: ValidSpec, operation: Operation) -> str:
    earlier = side.outline.operations[operation.position - 1] if operation.position else None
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
