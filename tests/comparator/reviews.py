"""Running the comparator on text, and reading what it found."""

from evolve.comparator.deployment import Deployment
from evolve.comparator.evaluate import evaluate
from evolve.comparator.runs import Runs
from tests.corpus import PROJECT, base

NO_RUNS = Runs()


def sample(name):
    own = PROJECT / "golden" / "gates" / "bases" / f"{name}.yaml"
    return own.read_text(encoding="utf-8") if own.exists() else base(name)


def review(base, candidate, runs=NO_RUNS, fixtures=(), **deployment):
    """The comparator turns its own errors into findings and warnings. In a test they are failures."""
    evidence = evaluate(
        base.encode(), candidate.encode(), Deployment(runs=runs, fixtures=fixtures, **deployment)
    )
    notes = [*evidence.warnings, *(finding for gate in evidence.gates for finding in gate.findings)]
    assert not [note for note in notes if "the check stopped" in note.message]
    return evidence


def gate_ids(evidence):
    return {gate.code for gate in evidence.gates}


def findings(evidence, gate_id):
    return [finding for gate in evidence.gates if gate.code == gate_id for finding in gate.findings]


def gate_report(evidence, gate_id):
    lines = []
    for finding in findings(evidence, gate_id):
        lines.append(f"{finding.path}  {finding.message}{_line(finding)}")
        lines += [f"  {finding.witness}"] if finding.witness else []
    return "".join(f"{line}\n" for line in lines or ["quiet"])


def change_report(evidence):
    lines = [evidence.summary]
    marks = {"same": "{}", "added": "{{+{}+}}", "removed": "[-{}-]"}
    for change in evidence.changes:
        lines.append(f"{change.kind}  {change.path}  {change.summary}{_line(change)}")
        lines.append(f"    {change.account}: {change.why or ', '.join(change.gates)}")
        if change.words:
            lines.append("    " + "".join(marks[span.kind].format(span.text) for span in change.words))
    return "".join(f"{line}\n" for line in lines)


def _line(located):
    if located.line:
        return f"  (line {located.line})"
    return f"  (was line {located.base_line})" if located.base_line else ""
