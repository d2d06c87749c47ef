"""From a comparison to its evidence record."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

from msgspec.structs import replace

from evolve.analysis.fixtures import Fixture
from evolve.comparator.case import Case
from evolve.comparator.comparison import Comparison
from evolve.comparator.deployment import Deployment
from evolve.comparator.diff.changes import Diff, diff
from evolve.comparator.evidence import Assessment, Evidence, Finding, FixtureResult, GateResult, ScorePart
from evolve.comparator.gates.catalogue import GATES
from evolve.comparator.gates.fatal import CANDIDATE_INVALID, lesser_failures
from evolve.comparator.gates.gate import Gate
from evolve.comparator.runs import RECENT_RUNS, ResumeRisk, Runs
from evolve.comparator.specfile import SpecFile
from evolve.comparator.steering import steering_prompts
from evolve.comparator.triggers import trigger_of
from evolve.spec.problems import Problem

_Part = TypeVar("_Part")

MOST_FINDINGS = 20
_NO_RUNS = Runs()
_NOWHERE = Deployment()


def evaluate(base: bytes | None, candidate: bytes, deployment: Deployment = _NOWHERE) -> Evidence:
    """Never raises: an error inside a gate trips that gate. `base` is None when no copy of it exists."""
    comparison, runs = Comparison(base, candidate, deployment.loop_id), deployment.runs
    if comparison.resume_risk and deployment.count_unfinished:
        runs = replace(runs, unfinished=deployment.count_unfinished())
    return _evidence(Case(comparison, runs, deployment.fixtures))


def resume_risk(base: bytes, candidate: bytes, target: str | None = None) -> ResumeRisk:
    """Which unfinished runs the change would break, without running any other check."""
    return Comparison(base, candidate).resume_risk


def evaluate_alone(candidate: bytes, fixtures: Sequence[Fixture] = ()) -> Evidence:
    """Only the fatal checks that need no base."""
    return _evidence(Case(Comparison(None, candidate), _NO_RUNS, fixtures, alone=True))


def _evidence(case: Case) -> Evidence:
    comparison, runs = case.comparison, case.runs
    # First, as a caller may have asked already: proofs share an allowance, so their order must not vary.
    resume_risk = comparison.resume_risk
    gates = tuple(filter(None, (_judged(gate, case) for gate in GATES)))
    faults: list[Problem] = []

    def described(part: Callable[[], _Part], otherwise: _Part) -> _Part:
        """What only describes the change must not cost the reviewer its gates."""
        try:
            return part()
        except Exception as error:
            faults.append(Problem("incomplete-evidence", f"part of this review is missing: {_fault(error)}"))
            return otherwise

    changes = described(lambda: _changes(case), Diff("the changes could not be listed"))
    lesser: list[Problem] = described(lambda: list(islice(_warnings(case), MOST_FINDINGS)), [])
    return Evidence(
        base_spec_hash=comparison.base.hash if comparison.base else None,
        candidate_spec_hash=comparison.candidate.hash,
        base=described(lambda: _assessment(comparison.base), None),
        candidate=described(lambda: _assessment(comparison.candidate), None),
        summary=changes.summary or _summary_without_changes(case, gates),
        gates=gates,
        changes=changes.changes,
        omitted_changes=changes.omitted,
        fixtures=described(
            lambda: tuple(FixtureResult(r.scenario, r.passed, r.detail) for r in case.replays), ()
        ),
        unreached_steps=described(
            lambda: case.candidate.facts.directed.unreached if case.candidate else (), ()
        ),
        warnings=(*comparison.candidate.document.warnings, *lesser, *dict.fromkeys(faults)),
        resume_risk=resume_risk,
        evidence=Runs(runs.recent_runs[:RECENT_RUNS], runs.total_runs, runs.unfinished),
    )


def _judged(gate: Gate, case: Case) -> GateResult | None:
    findings = tuple(dict.fromkeys(_findings(gate, case)))
    # The reader already bounds a file's problems, and all of those are listed.
    kept = findings if gate is CANDIDATE_INVALID else findings[:MOST_FINDINGS]
    return GateResult(gate.id, gate.severity, gate.summary, kept, len(findings) - len(kept)) if kept else None


def _findings(gate: Gate, case: Case) -> Iterator[Finding]:
    try:
        yield from gate.check(case)
    except Exception as error:
        help = "this is a fault in loopyd: please report it, and read the text diff in the meantime"
        yield Finding(path="", message=f"could not tell: {_fault(error)}", help=help)


def _warnings(case: Case) -> Iterator[Problem]:
    if case.comparison.pair:
        yield from steering_prompts(case.comparison.pair)
    yield from lesser_failures(case)


def _fault(error: Exception) -> str:
    return f"the check stopped with {type(error).__name__}"


def _changes(case: Case) -> Diff:
    comparison = case.comparison
    if comparison.candidate.valid is None:
        return Diff("does not validate")
    if comparison.pair is None:
        return Diff("" if case.alone else "replaces a spec that does not validate")
    if comparison.base is comparison.candidate:
        return Diff("identical to the installed spec")
    return diff(comparison.pair)


def _summary_without_changes(case: Case, gates: Sequence[GateResult]) -> str:
    if case.alone:
        return ""
    # Such as caps that were written out and are now injected: every value stays, and the score falls.
    return f"no value changes, but trips `{gates[0].code}`" if gates else "no change in meaning"


def _assessment(source: SpecFile | None) -> Assessment | None:
    if source is None or source.valid is None:
        return None
    facts = source.valid.facts
    return Assessment(
        score=facts.score.total,
        grade=facts.score.grade,
        parts=tuple(ScorePart(part.name, round(part.points, 2), part.weight) for part in facts.score.parts),
        grounding=facts.grounding,
        bounded=facts.baseline.bounded,
        deterministic=facts.baseline.deterministic,
        resume_stable=facts.baseline.resume_stable,
        trigger=trigger_of(facts.spec).text,
    )
