"""Whether a merged text means what both sides meant.

Edits that are far apart as text can still clash. If one side deletes a step and the other adds a key at its
end, that key lands in the step above.
"""

from collections import Counter
from collections.abc import Iterator, Mapping

from evolve.spec.reading.tree import Node

Sides = tuple[Node | None, Node | None, Node | None]
"""One value in the base, the installed spec and the draft. None where it does not exist."""

_ABSENT = object()


def disagreements(
    base: Node | None, ours: Node | None, theirs: Node | None, result: Node | None
) -> Iterator[Sides]:
    nodes = (base, ours, theirs, result)
    was, one, other, merged = (node.value if node else _ABSENT for node in nodes)
    expected = other if one == was else one if other in (was, one) else None
    if (was in (one, other) or one == other) and merged == expected:
        return
    kinds = {type(value) for value in (one, other, merged)} | ({type(was)} if base else set())
    members = [_members(node) for node in nodes]
    if len(kinds) == 1 and all(each is not None for each in members):
        found = [each or {} for each in members]
        for name in {**found[1], **found[2], **found[3]}:
            yield from disagreements(*(each.get(name) for each in found))
    elif not (len(kinds) == 1 and base and was not in (one, other) and _keeps_the_rest(*nodes)):
        yield base, ours, theirs


def _members(node: Node | None) -> Mapping[object, Node] | None:
    """A mapping's values by key, or a list's steps by id. None for anything else."""
    if node is None:
        return {}
    if isinstance(node.value, dict):
        return dict(node.children.items())
    if not isinstance(node.value, list):
        return None
    steps: dict[object, Node] = {
        repr(item.children["id"].value): item for item in node.children.values() if "id" in item.children
    }
    return steps if len(steps) == len(node.children) else None


def _keeps_the_rest(*nodes: Node | None) -> bool:
    """For a text of several lines, or a list with no ids, that both sides changed in different places."""
    values = [node.value for node in nodes if node]
    lists = [Counter(map(repr, value)) for value in values if isinstance(value, list)]
    if lists:
        return lists[0] & lists[1] & lists[2] <= lists[3]
    return isinstance(values[0], str)
