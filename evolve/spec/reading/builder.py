"""Events to a tree of values, within limits, with a stack of its own in place of recursion."""

from typing import Any

from msgspec import Struct

from evolve.spec.limits import MAX_ALIAS_USES, MAX_EXPANDED_TEXT, MAX_NESTING, MAX_PROBLEMS, MAX_VALUES
from evolve.spec.problems import Problem
from evolve.spec.reading.core_schema import scalar_value
from evolve.spec.reading.shortcuts import Scalar
from evolve.spec.reading.syntax import parse_events
from evolve.spec.reading.text import Mark, Unreadable, decode, too_deep
from evolve.spec.reading.tree import REFUSED, Node
from evolve.spec.reading.vendored import events
from evolve.spec.values import Value, in_key_order, to_text
from evolve.spec.wording import quoted


def read_tree(content: bytes) -> tuple[Node, list[Problem]]:
    """Never raises. Where there are problems, the tree may hold REFUSED."""
    builder = _Builder()
    try:
        return builder.build(decode(content)), builder.problems
    except Unreadable as error:
        builder.report(str(error), error.help, error.mark)
        return _refused(error.mark), builder.problems


def read_value(content: bytes) -> Value:
    """YAML or JSON as plain values. Raises ValueError with one line about the first problem."""
    tree, problems = read_tree(content)
    if problems:
        first = problems[0]
        raise ValueError(f"line {first.line}, column {first.column}: {first.message}; {first.help}")
    return tree.value


def _refused(mark: Mark) -> Node:
    return Node(REFUSED, mark.line, mark.column)


class _Extent(Struct):
    """A node with what each alias of it would add to the document."""

    node: Node
    values: int = 0
    characters: int = 0
    height: int = 0
    is_open: bool = False
    key: Node | None = None
    """Of an open mapping: the key that waits for its value."""
    uses: int = 1
    weight: int = 0
    """How many copies the aliases inside it make. Loopy's reader limits this times `uses`."""
    aliases: slice = slice(0)
    """Which of the document's aliases are inside it."""


class _Builder:
    def __init__(self) -> None:
        self.problems: list[Problem] = []
        self._open = [_Extent(Node([], 0, 0, {}))]
        self._anchors: dict[str, _Extent] = {}
        self._aliased: list[_Extent] = []
        self._values = self._characters = 0

    def build(self, text: str) -> Node:
        handlers = {
            Scalar: self._scalar,
            events.ScalarEvent: self._scalar,
            events.AliasEvent: self._alias,
            events.MappingStartEvent: self._start,
            events.SequenceStartEvent: self._start,
            events.MappingEndEvent: self._end,
            events.SequenceEndEvent: self._end,
            events.DocumentStartEvent: self._document,
        }
        for event in parse_events(text):
            if handle := handlers.get(type(event)):
                handle(event)
            if len(self.problems) > MAX_PROBLEMS:
                return _refused(event.start_mark)
        return self._open[0].node.children.get(0) or Node(None, 0, 0)

    def report(self, message: str, help: str, mark: Mark) -> None:
        self.problems.append(Problem("shape", message, help, "", mark.line + 1, mark.column + 1))

    def _document(self, event: Any) -> None:
        if self._open[0].node.children:
            help = "keep one document: remove this line and what follows"
            raise Unreadable("a second document starts here", help, event.start_mark)

    def _scalar(self, event: Any) -> None:
        mark = event.start_mark
        try:
            value = scalar_value(event.value, event.style is None, event.tag)
        except ValueError as error:
            self.report(error.args[0], error.args[1], mark)
            value = REFUSED
        if not event.value and not event.style and self._awaits_key():  # readers differ on what follows it
            self.report("a key is missing", "write one before the `:`", mark)
            value = REFUSED
        node = Node(value, mark.line, mark.column)
        if event.anchor:
            self._anchors[event.anchor] = _Extent(node, 1, len(event.value))
        self._charge(1, len(event.value), mark)
        self._add(node)

    def _start(self, event: Any) -> None:
        is_mapping, mark = type(event) is events.MappingStartEvent, event.start_mark
        node = Node({} if is_mapping else [], mark.line, mark.column, {})
        if event.tag not in (None, "!", "map" if is_mapping else "seq"):
            self.report(f"this value is not written as `!!{event.tag}` needs", "remove the tag", mark)
        if len(self._open) > MAX_NESTING:
            raise too_deep(mark)
        extent = _Extent(
            node, self._values, self._characters, 1, True, aliases=slice(len(self._aliased), None)
        )
        if event.anchor:
            self._anchors[event.anchor] = extent
        self._charge(1, 0, mark)
        self._open.append(extent)

    def _end(self, _event: Any) -> None:
        extent = self._open.pop()
        extent.is_open = False
        extent.values = self._values - extent.values
        extent.characters = self._characters - extent.characters
        extent.aliases = slice(extent.aliases.start, len(self._aliased))
        if type(extent.node.value) is dict:
            extent.node.value = in_key_order(extent.node.value)
        self._add(extent.node, extent.height)

    def _alias(self, event: Any) -> None:
        name, mark = quoted("*" + event.anchor), event.start_mark
        target = self._anchors.get(event.anchor)
        if target is None:
            self.report(f"{name} names no earlier anchor", "define it with `&`, or quote the text", mark)
        elif target.is_open:
            self.report(f"{name} is inside the value that it names", "write the value out", mark)
        elif self._awaits_key():
            self.report("a key cannot be an alias", "write the key out", mark)
        else:
            self._expand(target, mark)
            return
        self._add(_refused(mark))

    def _awaits_key(self) -> bool:
        return type(self._open[-1].node.value) is dict and self._open[-1].key is None

    def _expand(self, target: _Extent, mark: Mark) -> None:
        if not target.weight:
            inner = (each.uses * each.weight for each in self._aliased[target.aliases])
            target.weight = max(inner, default=1)
        target.uses += 1
        if target.uses * target.weight > MAX_ALIAS_USES and target.node.value not in ([], {}):
            message = (
                f"aliases repeat one value more than {MAX_ALIAS_USES} times, which Loopy's reader refuses"
            )
            raise Unreadable(message, "write the value out here under a new anchor, and use that", mark)
        if len(self._open) - 1 + target.height > MAX_NESTING:
            raise too_deep(mark)
        self._aliased.append(target)
        self._charge(target.values, target.characters, mark)
        self._add(Node(target.node.value, mark.line, mark.column, target.node.children), target.height)

    def _charge(self, values: int, characters: int, mark: Mark) -> None:
        self._values += values
        self._characters += characters
        if self._values > MAX_VALUES or self._characters > MAX_EXPANDED_TEXT:
            limit = (
                f"{MAX_VALUES:,} values" if self._values > MAX_VALUES else f"{MAX_EXPANDED_TEXT:,} characters"
            )
            help = "move long text or data into a file that a step reads"
            raise Unreadable(f"the file holds more than {limit}, counting aliases", help, mark)

    def _add(self, node: Node, height: int = 0) -> None:
        parent = self._open[-1]
        if height >= parent.height:
            parent.height = height + 1
        container = parent.node
        if type(container.value) is list:
            container.children[len(container.value)] = node
            container.value.append(node.value)
        elif parent.key is None:
            parent.key = node
        else:
            node.key_line, node.key_column = parent.key.line, parent.key.column
            if (name := self._key_name(parent.key, container)) is not None:
                container.children[name] = node
                container.value[name] = node.value
            parent.key = None

    def _key_name(self, key: Node, mapping: Node) -> str | None:
        """The key as JavaScript spells it, where every key is text."""
        if type(key.value) is str and key.value not in mapping.children and key.value != "__proto__":
            return key.value
        if type(key.value) in (list, dict):
            self.report("a key cannot be a list or a mapping", "quote it if it is text", key.mark)
        elif key.value == "__proto__":
            self.report("`__proto__` cannot be a key", "choose another name", key.mark)
        elif key.value is not REFUSED:
            name = "" if key.value is None else to_text(key.value)
            if name not in mapping.children:
                return name
            first_line, _ = mapping.locate((name,), at_key=True)
            self.report(
                f"the key {quoted(name)} is also on line {first_line}", "keep one of the two", key.mark
            )
        return None
