"""Running the comparator on text, and reading what it found."""

from evolve.comparator.comparison import Comparison
from evolve.comparator.evaluate import evaluate


def review(base, candidate, *context):
    """The comparator turns its own errors into findings and warnings. In a test they are failures."""
    evidence = evaluate(Comparison(base.encode(), candidate.encode()), *context)
    notes = [*evidence.warnings, *(finding for gate in evidence.gates for finding in gate.findings)]
    assert not [note for note in notes if "the check stopped" in note.message]
    return evidence


def gate_ids(evidence):
    return {gate.code for gate in evidence.gates}


def gate_report(evidence):
    lines = []
    for gate in evidence.gates:
        lines.append(f"{gate.severity}  {gate.code}")
        for finding in gate.findings:
            lines.append(f"  {finding.path}  {finding.message}{_line(finding)}")
            lines += [f"    {finding.witness}"] if finding.witness else []
    return "".join(f"{line}\n" for line in lines)


def change_report(evidence):
    lines = [evidence.summary]
    marks = {"same": "{}", "added": "{{+{}+}}", "removed": "[-{}-]"}
    for change in evidence.changes:
        lines.append(f"{change.kind}  {change.path}  {change.summary}{_line(change)}")
        if change.words:
            lines.append("    " + "".join(marks[span.kind].format(span.text) for span in change.words))
    return "".join(f"{line}\n" for line in lines)


def _line(located):
    if located.line:
        return f"  (line {located.line})"
    return f"  (was line {located.base_line})" if located.base_line else ""
