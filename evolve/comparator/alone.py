"""One file with no base, as at an install. Unlike `evaluate`, this loads none of the proofs."""

from collections.abc import Sequence

from msgspec.structs import replace

from evolve.analysis.fixtures import Fixture
from evolve.comparator.comparison import Comparison
from evolve.comparator.deployment import Deployment
from evolve.comparator.evidence import Evidence
from evolve.comparator.gates.fatal import FATAL_GATES
from evolve.comparator.recording import gate_result, record, run_gates


def evaluate_alone(candidate: bytes, fixtures: Sequence[Fixture] = ()) -> Evidence:
    comparison = Comparison(None, candidate, Deployment(fixtures=fixtures), alone=True)
    raised = run_gates(FATAL_GATES, comparison)
    gates = (gate_result(gate, raised[gate.id], comparison) for gate in FATAL_GATES if gate.id in raised)
    evidence = record(comparison, tuple(gates))
    return evidence if comparison.candidate.valid else replace(evidence, summary="does not validate")
