"""A check's result as a pull-request comment.

Text from a spec or a path appears only in code spans, where it can neither format, link nor mention.
"""

import re
from collections.abc import Iterable, Iterator

from evolve.cli.output import Styled
from evolve.cli.render import verdict
from evolve.cli.render.check_text import is_deleted, location, sentence, summary
from evolve.comparator.evidence import Change, Finding
from evolve.service.queries.branches import BranchChecked, LoopChecked
from evolve.service.queries.checks import Checked
from evolve.spec.problems import Problem
from evolve.wording import counted, listed, visible

MAX_BYTES = 60_000
"""GitHub refuses a comment over 65,536 characters. The rest is for the notice, and for a bot's own words."""
SMALLEST_SHARE = 2_000
"""Of the comment, for one loop's details. Less would show too little to be of use."""


def of_files(checked: Checked) -> list[str]:
    whole = [f"### loopyd: {_headline(checked)}", *_details(checked)]
    kept = _fitted(whole, MAX_BYTES)
    return kept if kept == whole else [*kept, *_cut_notice("")]


def of_branch(branch: BranchChecked) -> list[str]:
    """Every loop gets its line before any gets its details, and no one loop can crowd out the others."""
    overview = [f"### loopyd: {summary(branch)}", "", *map(_overview_line, branch.loops)]
    details = [["", f"### {_code(loop.name)}: {_headline(loop)}", *_details(loop)] for loop in branch.loops]
    whole = [*overview, *(line for lines in details for line in lines)]
    if _size(whole) <= MAX_BYTES:
        return whole

    kept = _fitted(overview, MAX_BYTES)
    room, complete = MAX_BYTES - _size(kept), 0
    share = max(room // (sum(not loop.ok for loop in branch.loops) or len(details)), SMALLEST_SHARE)
    for lines in details:
        if room < min(_size(lines), SMALLEST_SHARE):
            break
        part = _fitted(lines, min(share, room))
        complete += part == lines
        part += [] if part == lines else ["", "*Cut here.*"]
        kept += part
        room -= _size(part)
    return [*kept, *_cut_notice(f" It lacks details of {counted(len(details) - complete, 'loop')}.")]


def _fitted(lines: list[str], room: int) -> list[str]:
    for index, line in enumerate(lines):
        if (room := room - _size([line])) < 0:
            return lines[:index]
    return lines


def _size(lines: Iterable[str]) -> int:
    return sum(len(line.encode()) + 1 for line in lines)


def _cut_notice(extent: str) -> list[str]:
    return ["", f"**This report was cut to fit a comment.**{extent} `--format text` prints all of it."]


def _headline(checked: Checked) -> str:
    return verdict.headline(checked, checked.waived).text.lower()


def _overview_line(loop: LoopChecked) -> str:
    headline = _headline(loop) if loop.ok else f"**{_headline(loop)}** ({listed(loop.remaining)})"
    return f"- {_code(loop.name)} in {_code(location(loop))}: {headline}"


def _details(checked: Checked) -> Iterator[str]:
    if not is_deleted(checked):
        compared = checked.base_spec_hash is not None
        score = verdict.moved(checked.base_score, checked.candidate_score, compared)
        grounding = verdict.moved(checked.base_grounding, checked.candidate_grounding, compared)
        yield from ("", f"Score **{score}**, grounding **{grounding}**")
    for gate in checked.gates:
        title = f"{verdict.gate_label(gate, checked.waived).text}: `{gate.code}`"
        yield from _list(title, [*map(_note, gate.findings)], gate.omitted_findings, gate.message)
    yield from _list("Changes", [*map(_change, checked.changes)], checked.omitted_changes)
    fixtures = [
        f"{'pass' if each.passed else '**fail**'} {_code(': '.join(filter(None, (each.name, each.detail))))}"
        for each in checked.fixtures
    ]
    yield from _list("Fixtures", fixtures)
    unreached = [f"no scenario reached {_code(step)}" for step in checked.unreached_steps]
    yield from _list("Warnings", [*map(_note, checked.warnings), *unreached])


def _list(title: str, items: list[str], omitted: int = 0, lead: str = "") -> Iterator[str]:
    if items or lead:
        yield from ("", f"#### {title}", "")
        yield from (_code(lead), "") if lead else ()
        yield from (f"- {item}" for item in items)
        yield from (f"- and {omitted:,} more",) if omitted else ()


def _change(change: Change) -> str:
    described = "".join(cell.text if isinstance(cell, Styled) else cell for cell in verdict.described(change))
    account = verdict.account(change)
    return _code(f"{change.path}: {described}") + (f" — {_code(account.text)}" if account else "")


def _note(note: Finding | Problem) -> str:
    return _code(sentence(note)) + verdict.place(note).replace("  ", " ")


def _code(text: str) -> str:
    text = visible(text)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"
