"""From two files to their evidence record. docs/architecture.md follows one edit through it."""

from itertools import islice

from msgspec.structs import replace

from evolve.comparator.accounts.cautions import cautions
from evolve.comparator.accounts.ledger import settle
from evolve.comparator.comparison import Comparison
from evolve.comparator.deployment import Deployment
from evolve.comparator.diff.changes import Diff, diff
from evolve.comparator.evidence import Evidence
from evolve.comparator.gates.catalogue import GATES
from evolve.comparator.gates.unproven import UNPROVEN_CHANGE
from evolve.comparator.recording import MOST_FINDINGS, Raised, gate_result, record, run_gates, undecided
from evolve.comparator.runs import ResumeRisk

_NOWHERE = Deployment()


def evaluate(base: bytes | None, candidate: bytes, deployment: Deployment = _NOWHERE) -> Evidence:
    """An error inside a check raises that check's gate. `base` is None when no copy of it exists."""
    comparison = Comparison(base, candidate, deployment)
    # The dry runs are over before the proofs begin, so that a large spec never holds the memory of both.
    raised = run_gates([gate for gate in GATES if gate.severity == "fatal"], comparison)
    # Proofs share an allowance of steps. These go first, so that `resume_risk` gets the same answer.
    _ = comparison.risks
    raised |= run_gates([gate for gate in GATES if gate.severity != "fatal"], comparison)
    raised, changes = _accounted(comparison, raised)
    gates = tuple(gate_result(gate, raised[gate.id], comparison) for gate in GATES if gate.id in raised)
    # Caps that were written out and are now injected change no value, and still lower the score.
    unchanged = f"no value changes, but trips `{gates[0].code}`" if gates else "no change in meaning"
    evidence = record(comparison, gates)
    return replace(
        evidence,
        warnings=evidence.warnings + changes.warnings,
        summary=changes.summary or unchanged,
        changes=changes.changes,
        omitted_changes=changes.omitted,
    )


def resume_risk(base: bytes, candidate: bytes, target: str | None = None) -> ResumeRisk:
    """Which unfinished runs the change would break, without any other check: all, if it cannot tell."""
    return Comparison(base, candidate, Deployment(target=target)).risks[0]


def _accounted(comparison: Comparison, raised: Raised) -> tuple[Raised, Diff]:
    """The gates once every change has an account, and those changes."""
    base, pair = comparison.base, comparison.pair
    if comparison.candidate.valid is None:
        return raised, Diff("does not validate")
    if base is None or pair is None:
        return raised, Diff("replaces a spec that does not validate")
    if base is comparison.candidate:
        return raised, Diff("identical to the installed spec")
    try:
        settled, accounted = settle(pair, raised)
        warnings = tuple(islice(cautions(pair, accounted), MOST_FINDINGS))
        return settled, replace(diff(accounted, comparison.candidate, base), warnings=warnings)
    except Exception as error:
        unproven = [*raised.get(UNPROVEN_CHANGE.id, ()), undecided(error)]
        return raised | {UNPROVEN_CHANGE.id: unproven}, Diff("the changes could not be listed")
