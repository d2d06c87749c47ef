"""The stored diff: a bounded number of changes, each of bounded size."""

from msgspec import Struct

from evolve.comparator.diff.edits import Edit, plain
from evolve.comparator.diff.fields import Fields, members
from evolve.comparator.diff.steps import step_differences
from evolve.comparator.evidence import Change, Span
from evolve.comparator.excerpts import SHORT, WHOLE_UP_TO, arrow, excerpts, one_line, word_changes
from evolve.comparator.normal.spelling import Speller, json_text
from evolve.comparator.pair import Pair
from evolve.spec.expressions.parser import parse_condition
from evolve.spec.expressions.tree import show
from evolve.spec.values import UNDEFINED, Value, is_number, plain_number
from evolve.wording import counted

MOST_CHANGES = 100
_IN_SUMMARY = 2
_PROSE = ("prompt", "ask", "description")
_BY_WORD = (*_PROSE, "cmd", "url", "body")
_CONDITIONS = ("when", "until", "over", "fingerprint")
_LISTED_AS_STEPS = (("body",), ("gates",), ("terminate", "on_exit"), ("observe", "hooks"))


class Diff(Struct, frozen=True):
    summary: str
    """Empty when nothing changes."""
    changes: tuple[Change, ...] = ()
    omitted: int = 0


def diff(pair: Pair) -> Diff:
    old, new = pair.base.spec, pair.candidate.spec
    fields = Fields(Speller(old.meta), Speller(new.meta), skipped=_LISTED_AS_STEPS)
    found = [*fields.of_parts(old, new, (), ()), *step_differences(pair)]
    ranked = [_change(pair, each) for each in sorted(found, key=_rank)[:MOST_CHANGES]]
    summary = ", ".join(f"{change.path} {change.summary}" for change in ranked[:_IN_SUMMARY])
    if len(found) > _IN_SUMMARY:
        summary += f", and {counted(len(found) - _IN_SUMMARY, 'more change')}"
    in_file_order = sorted(ranked, key=lambda change: change.line or change.base_line or 0)
    return Diff(summary, tuple(in_file_order), len(found) - len(ranked))


def _rank(difference: Edit) -> int:
    """What the bound keeps first. No gate points at a reworded prompt, so no flood of edits may bury one."""
    key = difference.key
    if key in ("prompt", "ask"):
        return 0
    if difference.kind == "renamed" or key in ("description", "name", "version"):
        return 3
    return 2 if difference.kind == "added" else 1


def _change(pair: Pair, difference: Edit) -> Change:
    path, base_path = difference.path, difference.base_path
    key = difference.key
    old, new = difference.before, difference.after
    before, after = _bounded_json(plain(old), plain(new))
    if key in _CONDITIONS:
        old, new = (show(parse_condition(each)) if isinstance(each, str) else each for each in (old, new))
    words = _words(key, old, new)
    return Change(
        path=pair.candidate.document.label(path) if path else pair.base.document.label(base_path or ()),
        kind=difference.kind,
        before=before,
        after=after,
        summary=difference.summary
        or (_rewording(words) if words and key in _PROSE else _summary(key, old, new)),
        words=words,
        line=pair.candidate.line(path),
        base_line=pair.base.line(base_path),
    )


def _words(key: str, old: Value, new: Value) -> tuple[Span, ...]:
    if not (isinstance(old, str) and isinstance(new, str)):
        return ()
    by_word = key in _BY_WORD or (key in _CONDITIONS and max(len(old), len(new)) > SHORT)
    return word_changes(old, new) if by_word else ()


def _bounded_json(old: Value, new: Value) -> tuple[str, str]:
    """A value that is too long becomes JSON text holding an excerpt of it."""
    before, after = json_text(old), json_text(new)
    if max(len(before), len(after)) <= WHOLE_UP_TO:
        return before, after
    cut = excerpts(*("" if value is UNDEFINED else _text(value) for value in (old, new)))
    short_before, short_after = (
        whole if len(whole) <= WHOLE_UP_TO or excerpt == whole else json_text(excerpt)
        for whole, excerpt in zip((before, after), cut, strict=True)
    )
    return short_before, short_after


def _summary(key: str, old: Value, new: Value) -> str:
    if key in ("inputs.*", "vars.*"):
        return f"+ {one_line(_text(new))}" if old is UNDEFINED else f"- {one_line(_text(old))}"
    if key == "allowed-tools" and not (members(key, old) and members(key, new)):
        return arrow(*(", ".join(members(key, each)) or "no list" for each in (old, new)))
    if old is UNDEFINED or new is UNDEFINED:
        absent = "always" if key == "when" else "not set"
        return arrow(*(absent if each is UNDEFINED else _text(each) for each in (old, new)))
    if isinstance(old, tuple) and isinstance(new, tuple) and key != "args":
        before, after = members(key, old), members(key, new)
        moves = (
            ("+", [each for each in after if each not in before]),
            ("-", [each for each in before if each not in after]),
        )
        return "  ".join(f"{sign} {one_line(', '.join(items))}" for sign, items in moves if items)
    if _text(old) == _text(new) or "" in (old, new):
        return arrow(json_text(plain(old)), json_text(plain(new)))
    return arrow(_text(old), _text(new))


def _rewording(words: tuple[Span, ...]) -> str:
    edits = [
        f'{"+" if span.kind == "added" else "-"} "{span.text.strip()}"'
        for span in words
        if span.kind != "same" and span.text.strip()
    ]
    return f"reworded: {one_line(' '.join(edits))}" if edits else "changed in white space only"


def _text(value: Value) -> str:
    if is_number(value):
        return f"{plain_number(float(value)):,}"
    return value if isinstance(value, str) else json_text(plain(value))
