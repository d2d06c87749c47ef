"""A check's result for a pull request: as Markdown, and as GitHub annotations."""

import re
from collections.abc import Iterator

from evolve.cli.output import Styled
from evolve.cli.render import verdict
from evolve.comparator.evidence import Finding
from evolve.service.queries.checks import Checked
from evolve.spec.problems import Problem
from evolve.wording import visible


def markdown(checked: Checked) -> Iterator[str]:
    """Text from a spec appears only in code spans, where it can neither format, link nor mention."""
    compared = checked.base_spec_hash is not None
    yield f"### loopyd: {verdict.headline(checked, checked.waived).text.lower()}"
    yield ""
    score = verdict.moved(checked.base_score, checked.candidate_score, compared)
    grounding = verdict.moved(checked.base_grounding, checked.candidate_grounding, compared)
    yield f"Score **{score}**, grounding **{grounding}**"
    for gate in checked.gates:
        title = f"{verdict.standing(gate, checked.waived).text}: `{gate.code}`"
        yield from _list(
            title, [_note(finding) for finding in gate.findings], gate.omitted_findings, gate.message
        )
    changes = [
        _code(
            f"{change.path}: "
            + "".join(c.text if isinstance(c, Styled) else c for c in verdict.described(change))
        )
        for change in checked.changes
    ]
    yield from _list("Changes", changes, checked.omitted_changes)
    fixtures = [
        f"{'pass' if each.passed else '**fail**'} {_code(': '.join(filter(None, (each.name, each.detail))))}"
        for each in checked.fixtures
    ]
    yield from _list("Fixtures", fixtures)
    unreached = [f"no scenario reached {_code(step)}" for step in checked.unreached_steps]
    yield from _list("Warnings", [*map(_note, checked.warnings), *unreached])


def annotations(checked: Checked, file: str) -> Iterator[str]:
    for gate in checked.gates:
        level = "notice" if gate.code in checked.waived else "error"
        title = f"{gate.code} ({verdict.standing(gate, checked.waived).text})"
        for finding in gate.findings or (Finding(path="", message=gate.message),):
            yield _annotation(level, file, title, finding)
    for warning in checked.warnings:
        yield _annotation("warning", file, warning.code, warning)


def _list(title: str, items: list[str], omitted: int = 0, lead: str = "") -> Iterator[str]:
    if items or lead:
        yield from ("", f"#### {title}", "")
        yield from (_code(lead), "") if lead else ()
        yield from (f"- {item}" for item in items)
        yield from (f"- and {omitted:,} more",) if omitted else ()


def _note(note: Finding | Problem) -> str:
    return _code(_sentence(note)) + verdict.place(note).replace("  ", " ")


def _sentence(note: Finding | Problem) -> str:
    witness = note.witness if isinstance(note, Finding) else None
    return "; ".join(filter(None, (": ".join(filter(None, (note.path, note.message))), witness, note.help)))


def _code(text: str) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def _annotation(level: str, file: str, title: str, note: Finding | Problem) -> str:
    """Something that was removed has no line of its own, so it is marked at the top of the file."""
    properties = {"file": file, "line": note.line or 1, "col": note.column, "title": title}
    listed = ",".join(
        f"{key}={_data(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for key, value in properties.items()
        if value
    )
    return f"::{level} {listed}::{_data(_sentence(note) + ('' if note.line else verdict.place(note)))}"


def _data(text: str) -> str:
    return visible(text).replace("%", "%25")
