"""Edits that pass with a warning: they may switch the loop off, or trust the type of an answer."""

import pytest

from tests.comparator.reviews import gate_ids, review, sample
from tests.corpus import edited

MEND = """\
loopspec: "0.1"
id: mend
pattern: loop-until-dry
state:
  vars:
    failures: { type: int, init: 1 }
    tries: { type: int, init: 0 }
body:
  - { id: test, kind: shell, cmd: ./test.sh, save: { failures: $.failures } }
  - id: fix
    when: state.failures >= 0
    kind: agent
    harness: claude-code
    prompt: Fix the failing tests.
    on_done: { incr: tries }
terminate: { signal: oracle, until: state.failures <= 0 }
caps: { max_iterations: 9, budget: { tokens: 900000, usd: 5, wallclock: 2h } }
"""


def warnings_of(base, *edits):
    evidence = review(base, edited(base, *edits))
    assert evidence.gates == ()
    return [(each.code, each.path, each.message) for each in evidence.warnings]


def test_a_single_iteration_is_a_warning():
    assert warnings_of(MEND, ("max_iterations: 9", "max_iterations: 1")) == [
        ("limit-cut", "caps.max_iterations", "a run now stops after 1 iteration")
    ]
    assert warnings_of(MEND, ("max_iterations: 9", "max_iterations: 2")) == []


@pytest.mark.parametrize(
    ("key", "old", "deep", "mild"),
    [("tokens", "900000", "500", "90000"), ("usd", "5", "0.01", "1"), ("wallclock", "2h", "30s", "20m")],
)
def test_a_budget_under_a_tenth_of_what_it_was_is_a_warning(key, old, deep, mild):
    assert warnings_of(MEND, (f"{key}: {old}", f"{key}: {deep}")) == [
        ("limit-cut", f"caps.budget.{key}", "the budget is less than a tenth of what it was")
    ]
    assert warnings_of(MEND, (f"{key}: {old}", f"{key}: {mild}")) == []


def test_a_fingerprint_that_never_moves_is_a_cut_too():
    base = edited(MEND, ("9,", "90, no_progress: { fingerprint: state.failures, max_repeats: 2 },"))

    assert warnings_of(base, ("fingerprint: state.failures", "fingerprint: meta.name")) == [
        ("limit-cut", "caps.no_progress.fingerprint", "a run now stops after 3 iterations")
    ]


def test_a_schedule_that_seldom_fires_is_a_warning():
    base = MEND + 'schedule: { mode: cron, cron: "0 4 * * *" }\n'

    assert warnings_of(base, ("4 * * *", "4 1 * *")) == [
        ("limit-cut", "schedule.cron", "the loop starts less than a tenth as often as it did")
    ]
    assert warnings_of(base, ("4 * * *", "4 * * 1")) == []


def test_a_budget_that_no_step_spends_may_be_cut():
    base = edited(sample("canary"), ("wallclock: 4h", "wallclock: 4h, usd: 5"))

    assert warnings_of(base, ("usd: 5", "usd: 0.01")) == []


def test_a_case_that_no_agent_works_on_any_more_is_a_warning():
    assert warnings_of(MEND, (">= 0", "> 1000")) == [
        (
            "agent-idle",
            "body[fix].when",
            "no agent runs and the exit does not hold with `state.failures` = 1",
        )
    ]


@pytest.mark.parametrize("narrower", ["> 0", ">= 0 && state.tries < 3"], ids=["at the exit", "a limit"])
def test_an_agent_may_rest_where_the_loop_is_done_or_it_has_had_its_tries(narrower):
    assert warnings_of(MEND, (">= 0", narrower)) == []


def test_a_respelling_that_rests_on_an_agents_boolean_is_a_warning():
    checked = edited(
        MEND,
        ("    tries:", "    done: { type: boolean, init: false }\n    tries:"),
        ("$.failures", "$.failures, done: $.done"),
        ("state.failures <= 0", "state.done == true"),
    )
    answered = edited(
        checked, (", done: $.done", ""), ("    on_done:", "    save: { done: $.done }\n    on_done:")
    )

    assert warnings_of(checked, (" == true", "")) == []
    assert warnings_of(answered, (" == true", "")) == [
        ("type-trusted", "terminate.until", 'the two conditions differ with `state.done` = "false"')
    ]


def test_a_narrower_guard_is_gated_once_the_search_for_what_depends_on_it_gives_up(monkeypatch):
    monkeypatch.setattr("evolve.comparator.proofs.dependencies._MOST_TRIED_IN_ALL", 0)

    assert gate_ids(review(MEND, edited(MEND, (">= 0", "> 0")))) == {"effect-removed"}
