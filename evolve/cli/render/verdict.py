"""The comparator's findings: the part of a review that `propose`, `show`, `check` and `diff` share."""

from collections.abc import Collection, Iterable, Iterator

from evolve.cli.output import Cell, Line, Styled, section
from evolve.comparator.evidence import Change, Finding, FixtureResult, GateResult, Span
from evolve.service.records.candidates import Verdict
from evolve.spec.problems import Problem
from evolve.wording import counted

MAX_NAMED_STEPS = 12


def headline(verdict: Verdict, waived: Collection[str] = ()) -> Styled:
    needed = [gate for gate in verdict.required_waivers if gate not in waived]
    if verdict.fatal_gates:
        return Styled("FATAL: it cannot be activated", "red")
    if needed:
        return Styled(f"NEEDS {counted(len(needed), 'waiver').upper()}", "yellow")
    return Styled(f"PASSES with {counted(len(waived), 'waiver')}" if waived else "ALL GATES PASS", "green")


def body(verdict: Verdict, waived: Collection[str] = ()) -> Iterator[Line]:
    yield from movement(verdict)
    yield from section("Gates", (line for gate in verdict.gates for line in gate_lines(gate, waived)))
    yield from section("Changes", changes(verdict))
    yield from section("Fixtures", fixture_lines(verdict.fixtures))


def movement(verdict: Verdict) -> Iterator[Line]:
    base, candidate = verdict.base_assessment, verdict.candidate_assessment
    compared = verdict.base_spec_hash is not None
    grade = f" (grade {candidate.grade})" if candidate else ""
    yield ("Score      ", moved(verdict.base_score, verdict.candidate_score, compared), grade)
    if candidate:
        before = {part.name: part.points for part in base.parts} if base else {}
        for part in candidate.parts:
            if (old := before.get(part.name, part.weight)) != part.points:
                points = f"{old:g} → {part.points:g}" if base else f"{part.points:g}"
                yield ("             ", Styled(f"{part.name} {points} of {part.weight}", "dim"))
    yield ("Grounding  ", moved(verdict.base_grounding, verdict.candidate_grounding, compared))


def moved(before: object, after: object, compared: bool = True, arrow: str = " → ") -> str:
    return arrow.join(
        "?" if side is None else str(side) for side in ((before, after) if compared else (after,))
    )


def gate_lines(gate: GateResult, waived: Collection[str] = ()) -> Iterator[Line]:
    label = gate_label(gate, waived)
    yield (label, "  ", Styled(gate.code, "bold"), "  ", gate.message)
    for finding in gate.findings:
        yield ("  ", *_subject(finding.path), finding.message, Styled(place(finding), "dim"))
        if finding.witness:
            yield ("    ", Styled("witness: ", "dim"), finding.witness)
        if finding.help:
            yield ("    ", Styled("help: ", "dim"), finding.help)
    if gate.omitted_findings:
        yield ("  ", Styled(f"and {gate.omitted_findings:,} more", "dim"))


def gate_label(gate: GateResult, waived: Collection[str]) -> Styled:
    if gate.severity == "fatal":
        return Styled("fatal", "red")
    return Styled("waived", "green") if gate.code in waived else Styled("needs waiver", "yellow")


def changes(verdict: Verdict) -> Iterator[Line]:
    for change in verdict.changes:
        yield (*_subject(change.path), *described(change))
        if why := account(change):
            yield ("  ", why)
    if verdict.omitted_changes:
        yield (Styled(f"and {verdict.omitted_changes:,} more; `evolve show --diff` has them all", "dim"),)
    if not verdict.changes and verdict.base_assessment and verdict.candidate_assessment:
        yield (verdict.summary,)


def described(change: Change) -> list[Cell]:
    return [_word(span) for span in change.words] or [change.summary]


def account(change: Change) -> Styled | None:
    """The gates that name it, or else why it is safe."""
    if change.account == "gated":
        return Styled(f"gated: {', '.join(change.gates)}", "yellow")
    return Styled(": ".join(filter(None, (change.account, change.why))), "green") if change.account else None


def warnings(verdict: Verdict) -> Iterator[Line]:
    for warning in verdict.warnings:
        yield (*_subject(warning.path), warning.message, Styled(place(warning), "dim"))
        if warning.help:
            yield ("  ", Styled("help: ", "dim"), warning.help)
    if steps := verdict.unreached_steps:
        more = f" and {len(steps) - MAX_NAMED_STEPS:,} more" if len(steps) > MAX_NAMED_STEPS else ""
        yield (f"no scenario reached {', '.join(steps[:MAX_NAMED_STEPS])}{more}",)


def place(note: Finding | Problem) -> str:
    if note.line:
        return f"  (line {note.line}, column {note.column})" if note.column else f"  (line {note.line})"
    return f"  (base line {note.base_line})" if isinstance(note, Finding) and note.base_line else ""


def fixture_lines(fixtures: Iterable[FixtureResult]) -> Iterator[Line]:
    for fixture in fixtures:
        mark = Styled("pass", "green") if fixture.passed else Styled("FAIL", "red")
        yield (mark, "  ", fixture.name, f": {fixture.detail}" if fixture.detail else "")


def _subject(path: str) -> Line:
    return (Styled(path, "cyan"), ": ") if path else ()


def _word(span: Span) -> Cell:
    """Marked as git marks words, so that it reads without colour."""
    if span.kind == "same":
        return span.text
    return (
        Styled(f"{{+{span.text}+}}", "green") if span.kind == "added" else Styled(f"[-{span.text}-]", "red")
    )
