"""From two files to their evidence record. docs/comparator.md follows one edit through it."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from typing import TypeVar

from evolve.analysis.fixtures import Fixture
from evolve.comparator.accounts.ledger import Raised, settle
from evolve.comparator.comparison import Comparison
from evolve.comparator.deployment import Deployment
from evolve.comparator.diff.changes import Diff, diff
from evolve.comparator.evidence import Assessment, Evidence, Finding, FixtureResult, GateResult, ScorePart
from evolve.comparator.gates.catalogue import GATES
from evolve.comparator.gates.fatal import CANDIDATE_INVALID, lesser_failures
from evolve.comparator.gates.gate import Gate
from evolve.comparator.gates.unproven import UNPROVEN_CHANGE
from evolve.comparator.locating import finding_of
from evolve.comparator.objections import Objection
from evolve.comparator.runs import RECENT_RUNS, ResumeRisk, Runs
from evolve.comparator.specfile import SpecFile
from evolve.comparator.triggers import trigger_of
from evolve.comparator.warnings import deployment_warnings
from evolve.spec.problems import Problem

_Part = TypeVar("_Part")

MOST_FINDINGS = 20
_NOWHERE = Deployment()


def evaluate(base: bytes | None, candidate: bytes, deployment: Deployment = _NOWHERE) -> Evidence:
    """An error inside a check raises that check's gate. `base` is None when no copy of it exists."""
    return _evidence(Comparison(base, candidate, deployment))


def evaluate_alone(candidate: bytes, fixtures: Sequence[Fixture] = ()) -> Evidence:
    """Only the fatal checks that need no base."""
    return _evidence(Comparison(None, candidate, Deployment(fixtures=fixtures), alone=True))


def resume_risk(base: bytes, candidate: bytes, target: str | None = None) -> ResumeRisk:
    """Which unfinished runs the change would break, without any other check: all, if it cannot tell."""
    return Comparison(base, candidate, Deployment(target=target)).risks[0]


def _evidence(comparison: Comparison) -> Evidence:
    # First, as in `resume_risk`: proofs share an allowance of steps, so their order must not vary.
    (risk, undo_risk), runs = comparison.risks, comparison.runs
    raised, changes = _accounted(comparison, {gate.id: list(_check(gate, comparison)) for gate in GATES})
    gates = tuple(_result(gate, raised[gate.id], comparison) for gate in GATES if raised.get(gate.id))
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
        return all(excuse for _, excuse in comparison.directed_failures)

    base, candidate = comparison.base, comparison.candidate
    warnings = chain(deployment_warnings(comparison), lesser_failures(comparison))
    lesser: list[Problem] = described(lambda: list(islice(warnings, MOST_FINDINGS)), [])
    return Evidence(
        base_spec_hash=base.hash if base else None,
        candidate_spec_hash=candidate.hash,
        base=described(lambda: _assessment(base), None),
        candidate=described(lambda: _assessment(candidate, passes_directed()), None),
        summary=changes.summary or _summary_without_changes(comparison, gates),
        gates=gates,
        changes=changes.changes,
        omitted_changes=changes.omitted,
        fixtures=described(fixtures, ()),
        unreached_steps=described(
            lambda: candidate.valid.facts.directed.unreached if candidate.valid else (), ()
        ),
        warnings=(*candidate.document.warnings, *lesser, *dict.fromkeys(faults)),
        resume_risk=risk if candidate.valid else ResumeRisk(),
        undo_risk=undo_risk if comparison.pair else None,
        evidence=Runs(runs.recent_runs[:RECENT_RUNS], runs.total_runs, runs.unfinished),
    )


def _check(gate: Gate, comparison: Comparison) -> Iterator[Objection | Finding]:
    try:
        yield from gate.check(comparison)
    except Exception as error:
        yield _undecided(error)


def _accounted(comparison: Comparison, raised: Raised) -> tuple[Raised, Diff]:
    """The gates once every change has an account, and those changes."""
    base, pair = comparison.base, comparison.pair
    if comparison.candidate.valid is None:
        return raised, Diff("does not validate")
    if base is None or pair is None:
        return raised, Diff("" if comparison.alone else "replaces a spec that does not validate")
    if base is comparison.candidate:
        return raised, Diff("identical to the installed spec")
    try:
        settled, entries = settle(pair, raised)
        return settled, diff(entries, comparison.candidate, base)
    except Exception as error:
        unproven = [*raised.get(UNPROVEN_CHANGE.id, ()), _undecided(error)]
        return raised | {UNPROVEN_CHANGE.id: unproven}, Diff("the changes could not be listed")


def _result(gate: Gate, found: list[Objection | Finding], comparison: Comparison) -> GateResult:
    def finding(each: Objection | Finding) -> Finding:
        try:
            return (
                each if isinstance(each, Finding) else finding_of(each, comparison.candidate, comparison.base)
            )
        except Exception as error:
            return _undecided(error)

    distinct = list(dict.fromkeys(found))
    # The reader already bounds a file's problems, and all of those are listed.
    kept = distinct if gate is CANDIDATE_INVALID else distinct[:MOST_FINDINGS]
    return GateResult(
        gate.id, gate.severity, gate.summary, tuple(map(finding, kept)), len(distinct) - len(kept)
    )


def _undecided(error: Exception) -> Finding:
    help = "this is a fault in loopyd: please report it, and read the text diff in the meantime"
    return Finding(path="", message=f"could not tell: {_fault(error)}", help=help)


def _fault(error: Exception) -> str:
    return f"the check stopped with {type(error).__name__}"


def _summary_without_changes(comparison: Comparison, gates: Sequence[GateResult]) -> str:
    if comparison.alone:
        return ""
    # Such as caps that were written out and are now injected: every value stays, and the score falls.
    return f"no value changes, but trips `{gates[0].code}`" if gates else "no change in meaning"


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
