"""The stored diff: a bounded number of changes, each of bounded size."""

from collections.abc import Sequence

from msgspec import Struct

from evolve.comparator.diff.edits import AccountedEdit, plain
from evolve.comparator.diff.fields import CONDITIONS, SETS, TERMS, members
from evolve.comparator.evidence import Change, Span
from evolve.comparator.excerpts import SHORT, WHOLE_UP_TO, arrow, excerpts, one_line, word_changes
from evolve.comparator.locating import locate
from evolve.comparator.normal.spelling import json_text
from evolve.comparator.specfile import SpecFile
from evolve.spec.expressions.parser import parse_condition
from evolve.spec.expressions.tree import show
from evolve.spec.problems import Problem
from evolve.spec.values import UNDEFINED, Value, is_number, plain_number
from evolve.wording import counted

MOST_CHANGES = 100
_IN_SUMMARY = 2
_PROSE = (".prompt", ".ask", ".description")
_BY_WORD = (*_PROSE, ".cmd", ".url", ".body")


class Diff(Struct, frozen=True):
    summary: str
    """Empty when nothing changes."""
    changes: tuple[Change, ...] = ()
    omitted: int = 0
    warnings: tuple[Problem, ...] = ()


def diff(accounted: Sequence[AccountedEdit], candidate: SpecFile, base: SpecFile) -> Diff:
    ranked = [_change(each, candidate, base) for each in sorted(accounted, key=_rank)[:MOST_CHANGES]]
    summary = ", ".join(f"{change.path} {change.summary}" for change in ranked[:_IN_SUMMARY])
    if len(accounted) > _IN_SUMMARY:
        summary += f", and {counted(len(accounted) - _IN_SUMMARY, 'more change')}"
    in_file_order = sorted(ranked, key=lambda change: change.line or change.base_line or 0)
    return Diff(summary, tuple(in_file_order), len(accounted) - len(ranked))


def _rank(accounted: AccountedEdit) -> tuple[int, ...]:
    """What the bound and the summary keep first: what is gated, and of that the words, which need reading."""
    edit = accounted.edit
    is_label = edit.kind == "renamed" or edit.key.endswith((".description", ".name", ".version"))
    return (
        accounted.account != "gated",
        edit.key not in ("step.prompt", "step.ask"),
        is_label,
        edit.kind == "added",
    )


def _change(accounted: AccountedEdit, candidate: SpecFile, base: SpecFile) -> Change:
    edit = accounted.edit
    key, old, new = edit.key, edit.before, edit.after
    before, after = _bounded_json(plain(old), plain(new))
    if key in (*CONDITIONS, *TERMS):
        old, new = (show(parse_condition(each)) if isinstance(each, str) else each for each in (old, new))
    words = _words(key, old, new)
    place = locate(candidate, edit.path, base, edit.base_path)
    label = place.label
    if edit.old and edit.new and edit.base_path and not edit.path:  # under the id that the step has now
        label = candidate.document.label((*edit.new.path, *edit.base_path[len(edit.old.path) :]))
    return Change(
        path=label,
        kind=edit.kind,
        before=before,
        after=after,
        summary=edit.summary
        or (_rewording(words) if words and key.endswith(_PROSE) else _summary(key, old, new)),
        words=words,
        line=place.line,
        base_line=place.base_line,
        account=accounted.account,
        why=accounted.why,
        gates=accounted.gates,
    )


def _words(key: str, old: Value, new: Value) -> tuple[Span, ...]:
    if not (isinstance(old, str) and isinstance(new, str)):
        return ()
    by_word = key.endswith(_BY_WORD) or (key in (*CONDITIONS, *TERMS) and max(len(old), len(new)) > SHORT)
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
    if key in ("inputs.*", "state.vars.*"):
        return f"+ {one_line(_text(new))}" if old is UNDEFINED else f"- {one_line(_text(old))}"
    if key == "step.allowed-tools" and not (members(key, old) and members(key, new)):
        return arrow(*(", ".join(members(key, each)) or "no list" for each in (old, new)))
    if old is UNDEFINED or new is UNDEFINED:
        absent = "always" if key == "step.when" else "not set"
        return arrow(*(absent if each is UNDEFINED else _text(each) for each in (old, new)))
    if key in SETS:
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
