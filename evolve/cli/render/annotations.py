"""A check's result as GitHub's workflow commands, which mark lines in a pull request."""

from collections.abc import Iterator

from evolve.cli.render import verdict
from evolve.cli.render.check_text import sentence
from evolve.comparator.evidence import Finding
from evolve.service.queries.branches import BranchChecked
from evolve.service.queries.checks import Checked
from evolve.spec.problems import Problem
from evolve.wording import visible


def of_file(checked: Checked, file: str, loop: str = "") -> Iterator[str]:
    prefix = f"{loop}: " if loop else ""
    for gate in checked.gates:
        level = "notice" if gate.code in checked.waived else "error"
        title = f"{prefix}{gate.code} ({verdict.gate_label(gate, checked.waived).text})"
        for finding in gate.findings or (Finding(path="", message=gate.message),):
            yield _annotation(level, file, title, finding)
    for warning in checked.warnings:
        yield _annotation("warning", file, prefix + warning.code, warning)


def of_branch(branch: BranchChecked) -> Iterator[str]:
    for loop in branch.loops:
        yield from of_file(loop, loop.path, loop.name)


def _annotation(level: str, file: str, title: str, note: Finding | Problem) -> str:
    """Something that was removed has no line of its own, so it is marked at the top of the file."""
    properties = {"file": file, "line": note.line or 1, "col": note.column, "title": title}
    joined = ",".join(
        f"{key}={_data(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for key, value in properties.items()
        if value
    )
    return f"::{level} {joined}::{_data(sentence(note) + ('' if note.line else verdict.place(note)))}"


def _data(text: str) -> str:
    return visible(text).replace("%", "%25")
