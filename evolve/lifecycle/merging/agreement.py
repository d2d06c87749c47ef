"""Whether a merged text means what both sides meant.

Edits that are far apart as text can still clash. If one side deletes a step and the other adds a key at its
end, that key lands in the step above. If one moves `push` and the other puts an approval before it, the
approval stays behind.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import accumulate

from evolve.spec.reading.tree import Node

Sides = tuple[Node | None, Node | None, Node | None]
"""One value in the base, the installed spec and the draft. None where it does not exist."""

Name = str | int
Members = Mapping[Name, Node]
"""A mapping's values by key, or a list's steps by id, in their order."""

_ABSENT = object()


def disagreements(
    base: Node | None, ours: Node | None, theirs: Node | None, result: Node | None
) -> Iterator[Sides]:
    """The values in which the result is not the sum of the two changes."""
    was, one, other, merged = (node.value if node else _ABSENT for node in (base, ours, theirs, result))
    one_change = was in (one, other) or one == other
    if one_change and merged == (other if one == was else one):
        return
    kinds = {type(value) for value in (one, other, merged, *([was] if base else []))}
    sides = [members for members in map(_members, (base, ours, theirs)) if members is not None]
    if result is None or len(kinds) > 1:
        yield base, ours, theirs
    elif len(sides) == 3 and (members := _members(result)) is not None:
        if kinds == {list}:
            yield from (_named(name, *sides) for name in _misplaced(sides[0], sides[1], sides[2], members))
        for name in {**sides[1], **sides[2], **members}:
            yield from disagreements(*_named(name, *sides), members.get(name))
    elif len(sides) == 3 and (twice := [name for name, n in Counter(_ids(result)).items() if n > 1]):
        yield from (_named(name, *sides) for name in twice)
    elif one_change or not (base and kinds <= {str, list} and _adds_up(was, one, other, merged)):
        yield base, ours, theirs


def _members(node: Node | None) -> Members | None:
    """None for a scalar, and for a list whose items have no ids of their own."""
    if node is None:
        return {}
    if isinstance(node.value, dict):
        return node.children
    ids = _ids(node)
    if isinstance(node.value, list) and len(set(ids)) == len(node.children):
        return dict(zip(ids, node.children.values(), strict=True))
    return None


def _ids(node: Node) -> list[Name]:
    return [repr(item.children["id"].value) for item in node.children.values() if "id" in item.children]


def _named(name: Name, *sides: Members) -> Sides:
    base, ours, theirs = (side.get(name) for side in sides)
    return base, ours, theirs


def _misplaced(base: Members, ours: Members, theirs: Members, result: Members) -> Iterator[Name]:
    """Steps that do not stand where the side that moved or added them put them."""
    shared = {name for name in base if name in ours and name in theirs and name in result}
    was, *orders, merged = (
        [name for name in each if name in shared] for each in (base, ours, theirs, result)
    )
    for order in [each for each in orders if each != was] or [was]:
        yield from [name for name, found in zip(order, merged, strict=True) if name != found][:1]
    for side in (ours, theirs):
        places = {name: place for place, name in enumerate(each for each in result if each in side)}
        order = [name for name in side if name in places]
        # A step follows the same steps in both if it has the same place, and none before it has a later one.
        latest = accumulate((places[name] for name in order), max)
        for place, (name, last) in enumerate(zip(order, latest, strict=True)):
            if name not in base and not place == places[name] == last:
                yield name
    # Between two steps that both sides have, only one side may add: neither chose an order for the two.
    adders: set[bool] = set()
    for name in result:
        adders = set() if name in ours and name in theirs else adders | {name in ours}
        if len(adders) > 1:
            yield name


def _adds_up(*values: object) -> bool:
    """For a list with no ids, or a text, that both sides changed: nothing is lost, doubled or made up."""
    if isinstance(values[0], list):
        was, one, other, merged = (Counter(map(repr, each)) for each in values if isinstance(each, list))
        kept, either = was & one & other, one | other
        return kept <= merged and all(merged[item] <= count for item, count in either.items())
    # A line's indentation counts as a word, since it matters in a script.
    old, ours, theirs, words = (set(re.findall(r"(?m)^[ \t]+|\S+", str(each))) for each in values)
    return (ours | theirs) - old <= words <= ours | theirs
