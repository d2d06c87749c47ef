"""One file with no base, as at an install. Unlike `evaluate`, this loads none of the proofs."""

from collections.abc import Sequence

from msgspec.structs import replace

from evolve.analysis.fixtures import Fixture
from evolve.comparator.comparison import Comparison
from evolve.comparator.deployment import Deployment
from evolve.comparator.evidence import Evidence
from evolve.comparator.gates.fatal import FATAL_GATES
from evolve.comparator.recording import gate_result, record, run_gate


def evaluate_alone(candidate: bytes, fixtures: Sequence[Fixture] = ()) -> Evidence:
    comparison = Comparison(None, candidate, Deployment(fixtures=fixtures), alone=True)
    raised = ((gate, list(run_gate(gate, comparison))) for gate in FATAL_GATES)
    evidence = record(
        comparison, tuple(gate_result(gate, found, comparison) for gate, found in raised if found)
    )
    return evidence if comparison.candidate.valid else replace(evidence, summary="does not validate")
