"""Runs a gate, and writes the evidence record, so that no fault in either can pass for a clean result."""

from collections.abc import Callable, Iterable
from itertools import chain, islice
from typing import TypeVar

from msgspec.structs import replace

from evolve.comparator.comparison import Comparison
from evolve.comparator.evidence import Assessment, Evidence, Finding, FixtureResult, GateResult, ScorePart
from evolve.comparator.gates.fatal import CANDIDATE_INVALID, failure_warnings
from evolve.comparator.gates.gate import Gate
from evolve.comparator.locating import finding_of
from evolve.comparator.objections import Objection
from evolve.comparator.runs import RECENT_RUNS, ResumeRisk, Runs
from evolve.comparator.specfile import SpecFile
from evolve.comparator.triggers import trigger_of
from evolve.comparator.warnings import deployment_warnings
from evolve.spec.problems import Problem

_Part = TypeVar("_Part")

Raised = dict[str, list[Objection | Finding]]
"""What each gate that tripped found, by its id, in the catalogue's order."""

MOST_FINDINGS = 20


def run_gates(gates: Iterable[Gate], comparison: Comparison) -> Raised:
    """An error inside a check raises its gate."""
    raised: Raised = {}
    for gate in gates:
        found: list[Objection | Finding] = []
        try:
            found += gate.check(comparison)
        except Exception as error:
            found.append(undecided(error))
        if found:
            raised[gate.id] = found
    return raised


def record(comparison: Comparison, gates: tuple[GateResult, ...]) -> Evidence:
    """All of the evidence but the list of changes."""
    (risk, undo_risk), runs = comparison.risks, comparison.runs
    faults: list[Problem] = []

    def described(part: Callable[[], _Part], otherwise: _Part) -> _Part:
        """What only describes the change must not cost the reviewer its gates."""
        try:
            return part()
        except Exception as error:
            faults.append(Problem("incomplete-evidence", f"part of this review is missing: {_fault(error)}"))
            return otherwise

    def fixtures() -> tuple[FixtureResult, ...]:
        return tuple(FixtureResult(run.scenario, run.passed, run.detail) for run in comparison.fixture_runs)

    def passes_directed() -> bool:
        return all(not_fatal_since for _, not_fatal_since in comparison.directed_failures)

    base, candidate = comparison.base, comparison.candidate
    warnings = chain(deployment_warnings(comparison), failure_warnings(comparison))
    listed: list[Problem] = described(lambda: list(islice(warnings, MOST_FINDINGS)), [])
    return Evidence(
        base_spec_hash=base.hash if base else None,
        candidate_spec_hash=candidate.hash,
        base=described(lambda: _assessment(base), None),
        candidate=described(lambda: _assessment(candidate, passes_directed()), None),
        gates=gates,
        fixtures=described(fixtures, ()),
        unreached_steps=described(
            lambda: candidate.valid.facts.directed.unreached if candidate.valid else (), ()
        ),
        warnings=(*candidate.document.warnings, *listed, *dict.fromkeys(faults)),
        resume_risk=risk if candidate.valid else ResumeRisk(),
        undo_risk=undo_risk if comparison.pair else None,
        evidence=Runs(runs.recent_runs[:RECENT_RUNS], runs.total_runs, runs.unfinished),
    )


def gate_result(gate: Gate, found: list[Objection | Finding], comparison: Comparison) -> GateResult:
    """What it found, located in the files and cut to size."""

    def finding(each: Objection | Finding) -> Finding:
        try:
            return (
                each if isinstance(each, Finding) else finding_of(each, comparison.candidate, comparison.base)
            )
        except Exception as error:
            return undecided(error)

    # Each step in a reduce objects to that reduce's guard, with a help of its own. The first will do.
    first: dict[Objection | Finding, Objection | Finding] = {}
    for each in found:
        first.setdefault(replace(each, help=None, also=()) if isinstance(each, Objection) else each, each)
    distinct = list(first.values())
    # The reader already bounds a file's problems, and all of those are listed.
    kept = distinct if gate is CANDIDATE_INVALID else distinct[:MOST_FINDINGS]
    return GateResult(
        gate.id, gate.severity, gate.summary, tuple(map(finding, kept)), len(distinct) - len(kept)
    )


def undecided(error: Exception) -> Finding:
    help = "this is a fault in loopyd: please report it, and read the text diff in the meantime"
    return Finding(path="", message=f"could not tell: {_fault(error)}", help=help)


def _fault(error: Exception) -> str:
    return f"the check stopped with {type(error).__name__}"


def _assessment(file: SpecFile | None, directed: bool | None = None) -> Assessment | None:
    if file is None or file.valid is None:
        return None
    facts = file.valid.facts
    return Assessment(
        score=facts.score.total,
        grade=facts.score.grade,
        parts=tuple(ScorePart(part.name, round(part.points, 2), part.weight) for part in facts.score.parts),
        grounding=facts.grounding,
        bounded=facts.baseline.bounded,
        deterministic=facts.baseline.deterministic,
        resume_stable=facts.baseline.resume_stable,
        trigger=trigger_of(facts.spec).text,
        directed=directed,
    )
