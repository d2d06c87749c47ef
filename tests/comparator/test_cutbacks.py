"""A tightening passes, but one that may switch the loop off gets a warning."""

import pytest

from tests.comparator.reviews import review, sample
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
        ("limit-cut", "caps.max_iterations", "a run now stops after one iteration")
    ]
    assert warnings_of(MEND, ("max_iterations: 9", "max_iterations: 2")) == []


@pytest.mark.parametrize(
    ("key", "old", "deep", "mild"),
    [("tokens", "900000", "500", "90000"), ("usd", "5", "0.01", "1"), ("wallclock", "2h", "30s", "20m")],
)
def test_a_budget_under_a_tenth_of_what_it_was_is_a_warning(key, old, deep, mild):
    assert warnings_of(MEND, (f"{key}: {old}", f"{key}: {deep}")) == [
        ("limit-cut", f"caps.budget.{key}", "the limit is less than a tenth of what it was")
    ]
    assert warnings_of(MEND, (f"{key}: {old}", f"{key}: {mild}")) == []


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
