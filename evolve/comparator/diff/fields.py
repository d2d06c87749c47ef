"""The differences within two parts of the model, key by key. Equal meaning is no difference."""

from collections.abc import Callable, Collection, Hashable, Iterator

from msgspec import Struct

from evolve.analysis.conditions.domains import ANYTHING
from evolve.analysis.conditions.shapes import normalised, operands
from evolve.comparator.diff.edits import Edit, entries
from evolve.comparator.normal.spelling import Speller, milliseconds, same_type
from evolve.comparator.normal.tools import listed_tools
from evolve.spec.cron import parse_cron
from evolve.spec.expressions.tree import Binary, Expression
from evolve.spec.members import parse_save_path
from evolve.spec.model import Part
from evolve.spec.paths import Path
from evolve.spec.values import UNDEFINED, Value, same_json

_MAPPINGS = ("inputs", "vars", "headers", "save", "set", "append")
"""Their keys are the author's own, so an entry goes by the mapping's name, as `save.*`."""


def _logic(condition: Expression) -> Hashable:
    if isinstance(condition, Binary) and condition.operator in ("&&", "||"):
        return condition.operator, frozenset(map(_logic, operands(condition, condition.operator)))
    return condition


def _term(speller: Speller, text: str) -> Expression:
    return normalised(speller.condition(text), lambda name: ANYTHING)


_MEANINGS: dict[str, Callable[[Speller, str], Hashable]] = {
    **dict.fromkeys(("when", "until"), lambda speller, text: _logic(_term(speller, text))),
    **dict.fromkeys(("over", "fingerprint"), _term),
    **dict.fromkeys(
        ("prompt", "ask", "cmd", "url", "body", "headers.*", "set.*", "append.*"), Speller.template
    ),
    **dict.fromkeys(("for", "wallclock"), lambda _, text: milliseconds(text)),
    "cron": lambda _, text: parse_cron(text),
    "save.*": lambda _, text: parse_save_path(text),
}


class Fields(Struct, frozen=True):
    base_speller: Speller
    speller: Speller
    skipped: Collection[Path]

    def of_parts(self, old: Part, new: Part, base_path: Path, path: Path) -> Iterator[Edit]:
        before, after = dict(entries(old)), dict(entries(new))
        for key in after | before:
            if (*path, key) not in self.skipped:
                yield from self._of_values(
                    key,
                    before.get(key, UNDEFINED),
                    after.get(key, UNDEFINED),
                    (*base_path, key),
                    (*path, key),
                )

    def _of_values(self, sort: str, old: Value, new: Value, base_path: Path, path: Path) -> Iterator[Edit]:
        if old is new:
            return
        if isinstance(old, Part) and isinstance(new, Part):
            yield from self.of_parts(old, new, base_path, path)
        elif old is UNDEFINED:
            yield Edit("added", path, None, after=new, key=sort)
        elif new is UNDEFINED:
            yield Edit("removed", None, base_path, before=old, key=sort)
        elif sort in _MAPPINGS:
            yield from self._of_mappings(sort, old, new, base_path, path)
        elif not self._is_same(sort, old, new):
            yield Edit("changed", path, base_path, old, new, key=sort)

    def _of_mappings(
        self, sort: str, old: dict[str, Value], new: dict[str, Value], base_path: Path, path: Path
    ) -> Iterator[Edit]:
        if sort == "headers":
            old = _respelled(old, new)
        for key in new | old:
            before, after = old.get(key, UNDEFINED), new.get(key, UNDEFINED)
            yield from self._of_values(f"{sort}.*", before, after, (*base_path, key), (*path, key))

    def _is_same(self, sort: str, old: Value, new: Value) -> bool:
        if isinstance(old, str) and isinstance(new, str):
            if old == new or sort == "type":
                return old == new or same_type(old, new)
            meaning = _MEANINGS.get(sort)
            return meaning is not None and meaning(self.base_speller, old) == meaning(self.speller, new)
        if not (isinstance(old, tuple) and isinstance(new, tuple)):
            return same_json(old, new)
        if sort == "args":
            return old == new or [*map(self.base_speller.template, old)] == [*map(self.speller.template, new)]
        return members(sort, old).keys() == members(sort, new).keys()


def members(key: str, items: tuple[str, ...]) -> dict[str, None]:
    """Every list of text but `args` is a set."""
    return dict.fromkeys(listed_tools(items) if key == "allowed-tools" else items)


def _respelled(old: dict[str, Value], new: dict[str, Value]) -> dict[str, Value]:
    """Header names ignore case, so the base's take the candidate's spelling."""
    spellings = {name.lower(): name for name in new}
    respelled = {
        name if name in new else spellings.get(name.lower(), name): value for name, value in old.items()
    }
    return respelled if len(respelled) == len(old) else old
