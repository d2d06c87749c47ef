"""The differences within two parts of the model, key by key. Equal meaning is no difference."""

from collections.abc import Callable, Collection, Hashable, Iterator

from msgspec import Struct

from evolve.analysis.conditions.domains import ANYTHING
from evolve.analysis.conditions.shapes import normalised, operands
from evolve.comparator.diff.edits import Edit, items_of, plain
from evolve.comparator.normal.spelling import Speller, milliseconds, same_type
from evolve.comparator.normal.tools import listed_tools
from evolve.spec.cron import parse_cron
from evolve.spec.expressions.tree import Binary, Expression
from evolve.spec.members import parse_save_path
from evolve.spec.model import Part
from evolve.spec.paths import Path
from evolve.spec.values import UNDEFINED, Value, same_json
from evolve.spec.wording import quoted

_BY_VARIABLE = ("state.vars", "step.save", "step.on_done.set", "step.on_done.append")
_HEADERS = "step.request.headers"
_MAPPINGS = ("inputs", _HEADERS, *_BY_VARIABLE)
"""Their keys are the author's own."""
SETS = (
    "step.allowed-tools",
    "step.auto_approve_in",
    "target.emit",
    "artifacts.include",
    "artifacts.exclude",
    "notify.channels",
)
CONDITIONS = ("step.when", "step.until", "terminate.until")
TERMS = ("step.over", "caps.no_progress.fingerprint")
_TEMPLATES = (
    "prompt",
    "ask",
    "cmd",
    "request.url",
    "request.body",
    "request.headers.*",
    "on_done.set.*",
    "on_done.append.*",
)


def _logic(condition: Expression) -> Hashable:
    if isinstance(condition, Binary) and condition.operator in ("&&", "||"):
        return condition.operator, frozenset(map(_logic, operands(condition, condition.operator)))
    return condition


def _term(speller: Speller, text: str) -> Expression:
    return normalised(speller.condition(text), lambda name: ANYTHING)


_MEANINGS: dict[str, Callable[[Speller, str], Hashable]] = {
    **dict.fromkeys(CONDITIONS, lambda speller, text: _logic(_term(speller, text))),
    **dict.fromkeys(TERMS, _term),
    **dict.fromkeys((f"step.{key}" for key in _TEMPLATES), Speller.template),
    **dict.fromkeys(("step.for", "caps.budget.wallclock"), lambda _, text: milliseconds(text)),
    "schedule.cron": lambda _, text: (parse_cron(text), len(text.split())),
    "step.save.*": lambda _, text: parse_save_path(text),
    "step.on_done.incr": Speller.variable,
}
"""The keys whose text has more than one spelling. Any other text must be equal."""


class Differ(Struct, frozen=True):
    base_speller: Speller
    speller: Speller
    skipped: Collection[str]

    def of_parts(self, key: str, old: Part, new: Part, base_path: Path, path: Path) -> Iterator[Edit]:
        before, after = dict(items_of(old)), dict(items_of(new))
        for name in after | before:
            if (inner := f"{key}.{name}" if key else name) not in self.skipped:
                was, now = before.get(name, UNDEFINED), after.get(name, UNDEFINED)
                yield from self._of_values(inner, was, now, (*base_path, name), (*path, name))

    def _of_values(self, key: str, old: Value, new: Value, base_path: Path, path: Path) -> Iterator[Edit]:
        # Text that stays is no edit, even where `meta` or an alias gives it another meaning. Python takes
        # 1 for true, and `repr` does not.
        if old == new and repr(old) == repr(new) and not self.base_speller.renamed:
            return
        if isinstance(old, Part) and isinstance(new, Part):
            yield from self.of_parts(key, old, new, base_path, path)
        elif old is UNDEFINED or new is UNDEFINED:
            if old is not new:
                is_added = old is UNDEFINED
                kept = (path if is_added else None), (None if is_added else base_path)
                yield Edit("added" if is_added else "removed", key, *kept, old, new)
        elif key in _MAPPINGS:
            yield from self._of_mappings(key, old, new, base_path, path)
        elif not self._is_same(key, old, new):
            yield Edit("changed", key, path, base_path, old, new)

    def _of_mappings(
        self, key: str, old: dict[str, Value], new: dict[str, Value], base_path: Path, path: Path
    ) -> Iterator[Edit]:
        if key == _HEADERS:
            written = _header_names(old, new)
        else:
            written = {
                self.base_speller.variable(name) if key in _BY_VARIABLE else name: name for name in old
            }
        for name in {**new, **written}:
            was = written.get(name, name)
            paths = (*base_path, was), (*path, name)
            if key == "state.vars" and was != name and name in new:
                yield Edit(
                    "renamed", "state.vars.*", paths[1], paths[0], was, name, f"renamed from {quoted(was)}"
                )
            before = old[was] if name in written else UNDEFINED
            yield from self._of_values(f"{key}.*", before, new.get(name, UNDEFINED), *paths)

    def _is_same(self, key: str, old: Value, new: Value) -> bool:
        if isinstance(old, str) and isinstance(new, str):
            if key in ("inputs.*.type", "state.vars.*.type"):
                return same_type(old, new)
            meaning = _MEANINGS.get(key)
            return meaning(self.base_speller, old) == meaning(self.speller, new) if meaning else old == new
        if key == "step.args":
            return [*map(self.base_speller.template, old)] == [*map(self.speller.template, new)]
        if key in SETS:
            return members(key, old).keys() == members(key, new).keys()
        return same_json(plain(old), plain(new))


def members(key: str, items: tuple[str, ...]) -> dict[str, None]:
    return dict.fromkeys(listed_tools(items) if key == "step.allowed-tools" else items)


def _header_names(old: dict[str, Value], new: dict[str, Value]) -> dict[str, str]:
    """Header names ignore case, so each of the base's goes by the candidate's spelling."""
    spellings = {name.lower(): name for name in new}
    written = {name if name in new else spellings.get(name.lower(), name): name for name in old}
    return written if len(written) == len(old) else {name: name for name in old}
