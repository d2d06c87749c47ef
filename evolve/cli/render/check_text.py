"""A check's result for a terminal, and the phrases that its other formats share."""

from collections.abc import Iterator

from evolve.cli.output import Line, Styled, indented, section
from evolve.cli.render import verdict
from evolve.comparator.evidence import Finding
from evolve.service.queries.branches import BranchChecked, LoopChecked
from evolve.service.queries.checks import Checked
from evolve.spec.problems import Problem
from evolve.wording import counted


def of_file(checked: Checked, name: str) -> Iterator[Line]:
    yield (verdict.headline(checked, checked.waived), "  ", name)
    yield ()
    yield from _body(checked)


def of_branch(branch: BranchChecked) -> Iterator[Line]:
    for loop in branch.loops:
        headline = verdict.headline(loop, loop.waived)
        yield (headline, "  ", Styled(loop.name, "bold"), "  ", location(loop))
        yield from map(indented, _body(loop))
        yield ()
    yield (Styled(summary(branch), "green" if branch.ok else "red"),)


def summary(branch: BranchChecked) -> str:
    if not branch.loops:
        return "no loop changed"
    names = {loop.name for loop in branch.loops}  # Two files with one id are one loop.
    failing = len({loop.name for loop in branch.loops if not loop.ok})
    return f"{counted(len(names), 'loop')} checked, {f'{failing:,}' if failing else 'none'} failing"


def location(loop: LoopChecked) -> str:
    if loop.change != "changed":
        return f"{loop.path} ({loop.change})"
    return loop.path if loop.base_path == loop.path else f"{loop.base_path} → {loop.path}"


def is_deleted(checked: Checked) -> bool:
    """Then it has a gate, and no spec to score."""
    return isinstance(checked, LoopChecked) and checked.change == "deleted"


def sentence(note: Finding | Problem) -> str:
    witness = note.witness if isinstance(note, Finding) else None
    return "; ".join(filter(None, (": ".join(filter(None, (note.path, note.message))), witness, note.help)))


def _body(checked: Checked) -> Iterator[Line]:
    if is_deleted(checked):
        yield from (line for gate in checked.gates for line in verdict.gate_lines(gate, checked.waived))
    else:
        yield from verdict.body(checked, checked.waived)
        yield from section("Warnings", verdict.warnings(checked))
