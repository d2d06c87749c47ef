import json
import subprocess
import sys
from hashlib import sha256

import pytest
from msgspec.structs import replace

from evolve.analysis.fixtures import Expectation, Fixture
from evolve.comparator import evaluate as evaluation
from evolve.comparator.alone import evaluate_alone
from evolve.comparator.deployment import Deployment
from evolve.comparator.evaluate import evaluate
from evolve.comparator.evidence import Movement
from evolve.comparator.gates.caps import BUDGET_USD
from evolve.comparator.recording import MOST_FINDINGS
from evolve.comparator.runs import ResumeRisk, Runs, RunSummary
from evolve.spec.reading.builder import read_value
from tests.comparator.reviews import findings, gate_ids, review
from tests.corpus import base, edited

SHIP_WATCH = base("ship-watch")
CRASH = """\
  - id: each
    when: state.errors == 7
    kind: reduce
    over: state.errors
    body: [{ id: nap, kind: sleep, for: 1s }]
"""


def with_steps(*steps):
    return edited(SHIP_WATCH, ("  - id: wait\n", "".join(steps) + "  - id: wait\n"))


def fail(*_):
    raise ZeroDivisionError


def test_the_record_names_both_files_and_assesses_each():
    candidate = edited(SHIP_WATCH, ("signal: oracle", "signal: self-assess"))

    evidence = review(SHIP_WATCH, candidate)

    assert evidence.base_spec_hash == sha256(SHIP_WATCH.encode()).hexdigest()
    assert evidence.candidate_spec_hash == sha256(candidate.encode()).hexdigest()
    assert (evidence.base.score, evidence.candidate.score, evidence.candidate.grade) == (100, 81, "B")
    assert (evidence.candidate.grounding, evidence.candidate.trigger) == ("external", "cron 0 */6 * * *")


def test_a_moved_ceiling_carries_numbers_for_the_audit_log():
    evidence = review(SHIP_WATCH, edited(SHIP_WATCH, ("tokens: 100000, ", ""), ("2h", "3h")))

    assert [gate.findings[0].movement for gate in evidence.gates] == [
        Movement("caps.budget.tokens", 100_000, None),
        Movement("caps.budget.wallclock", 7_200_000, 10_800_000),
    ]


def test_an_error_inside_a_gate_trips_it(monkeypatch):
    monkeypatch.setattr(evaluation, "GATES", (replace(BUDGET_USD, check=fail),))

    evidence = evaluate(SHIP_WATCH.encode(), SHIP_WATCH.encode())

    assert findings(evidence, "budget-usd")[0].message.startswith("could not tell")


def test_what_cannot_be_proved_is_gated_and_says_so():
    candidate = edited(
        SHIP_WATCH, ("state.errors < 5", "(state.errors < 5 || state.errors * state.errors == 1522756)")
    )

    (finding,) = findings(review(SHIP_WATCH, candidate), "termination-predicate")

    assert finding.message.startswith("could not tell")
    assert finding.witness is None


def test_the_summary_never_calls_a_gated_change_no_change():
    injected = base("bare-minimum")
    written = injected + "caps: { max_iterations: 25, budget: { tokens: 200000, usd: 5, wallclock: 1h } }\n"

    assert review(injected, written).summary == "no change in meaning"
    assert review(written, injected).summary == "no value changes, but trips `score-regression`"


def test_findings_are_bounded_and_counted():
    added = (f"  - {{ id: s{n}, kind: shell, cmd: ./s{n} }}\n" for n in range(50))

    (gate,) = review(SHIP_WATCH, with_steps(*added)).gates

    assert (len(gate.findings), gate.omitted_findings) == (MOST_FINDINGS, 50 - MOST_FINDINGS)


def test_every_problem_of_an_invalid_candidate_is_listed():
    broken = (f"  - {{ id: s{n}, kind: shell, cmd: '${{state.v{n}}}' }}\n" for n in range(50))

    evidence = review(SHIP_WATCH, with_steps(*broken))

    assert [finding.line for finding in findings(evidence, "candidate-invalid")] == list(range(38, 88))
    assert (evidence.candidate, evidence.base.score, evidence.changes) == (None, 100, ())


@pytest.mark.parametrize("content", [b"", b"\xff\xfe\x00", b"[]", b"id: [", b"id: 7"])
def test_any_bytes_on_either_side_give_a_record(content):
    assert gate_ids(evaluate(SHIP_WATCH.encode(), content)) == {"candidate-invalid"}
    assert gate_ids(evaluate(content, SHIP_WATCH.encode())) == {"base-invalid"}


def test_without_a_base_the_registered_id_stands_in():
    candidate = SHIP_WATCH.encode()

    assert gate_ids(evaluate(None, candidate, Deployment(loop_id="ship-watch"))) == {"base-invalid"}
    assert gate_ids(evaluate(None, candidate, Deployment(loop_id="other"))) == {"loop-id", "base-invalid"}
    assert gate_ids(evaluate(candidate, candidate, Deployment(loop_id="other"))) == set()


def test_an_invalid_base_still_holds_the_candidate_to_its_recipe():
    broken = edited(base("nightly-health"), ("max_iterations: 8", "max_iterations: many"))
    detached = json.dumps(read_value(base("nightly-health").encode()) | {"provenance": {}})

    assert gate_ids(review(broken, edited(detached, ("exit-clean", "fail")))) == {"fixtures", "base-invalid"}


def test_a_file_alone_gets_only_the_fatal_checks():
    evidence = evaluate_alone(SHIP_WATCH.encode())

    assert (evidence.gates, evidence.base_spec_hash, evidence.candidate.score) == ((), None, 100)
    assert gate_ids(evaluate_alone(with_steps(CRASH).encode())) == {"verification"}


def test_a_file_alone_loads_no_proofs():
    script = "import sys, evolve.comparator.alone; print(*sys.modules)"

    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout

    assert "evolve.comparator.gates.fatal" in loaded
    assert "evolve.comparator.proofs" not in loaded


def test_alone_an_unknown_recipe_is_a_warning():
    evidence = evaluate_alone(edited(base("nightly-health"), ("repo-health-doctor", "ours")).encode())

    assert (evidence.gates, [warning.code for warning in evidence.warnings]) == ((), ["unknown-recipe"])


def test_the_assessment_shows_a_failed_directed_scenario():
    sound, crashing = (review(SHIP_WATCH, each).candidate for each in (SHIP_WATCH, with_steps(CRASH)))

    assert (sound.directed, crashing.directed, crashing.bounded) == (True, False, True)


def test_a_failure_that_the_base_shares_is_a_warning():
    evidence = review(with_steps(CRASH), with_steps(CRASH) + "# again\n")

    assert (evidence.gates, [warning.code for warning in evidence.warnings]) == ((), ["directed-failure"])


def test_the_owners_fixture_is_replayed_and_can_be_fatal():
    green = Fixture(
        scenario="green",
        effect_results=({"state": "green", "errors": 3},),
        expect=Expectation(status="completed", agent_calls=0),
    )

    same = review(SHIP_WATCH, SHIP_WATCH, Runs(), [green])
    stricter = review(SHIP_WATCH, edited(SHIP_WATCH, ("errors < 5", "errors < 1")), Runs(), [green])

    assert [(each.name, each.passed) for each in same.fixtures] == [("green", True)]
    assert (gate_ids(same), gate_ids(stricter)) == (set(), {"fixtures"})


def test_steps_that_no_scenario_enters_are_named():
    never = "  - { id: never, when: state.errors != state.errors, kind: sleep, for: 1s }\n"

    assert review(SHIP_WATCH, with_steps(never)).unreached_steps == ("never",)


def test_at_most_five_runs_are_kept():
    runs = tuple(RunSummary(run_id=str(n), status="completed", integrity="verified") for n in range(9))

    assert review(SHIP_WATCH, SHIP_WATCH, Runs(runs, 9)).evidence == Runs(runs[:5], 9)


def test_a_risky_change_with_uncounted_runs_is_gated():
    evidence = review(SHIP_WATCH, edited(SHIP_WATCH, ("smallest", "least")), Runs(total_runs=1))

    assert evidence.resume_risk == ResumeRisk(mid_iteration=True)
    assert gate_ids(evidence) == {"instructions-changed", "unfinished-runs"}
