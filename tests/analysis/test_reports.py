"""What a reviewer is told. `fails` is an input, so that updating a golden cannot bless a missed failure."""

import pytest

from tests.analysis.loops import facts_of
from tests.corpus import base, edited


@pytest.mark.golden_test("../../golden/analysis/*.yml")
def test_a_failure_is_told_with_its_witness(golden):
    facts = facts_of(edited(base(golden["base"]), *golden["edits"]))
    failures = facts.baseline.failures + facts.directed.failures

    lines = []
    for failure in failures:
        lines += [failure.message, f"  when: {failure.witness}", f"  help: {failure.help}"]
        lines += [f"  not fatal: {failure.assumption}"] if failure.assumption else []
    lines += [f"not reached: {step}" for step in facts.directed.unreached]

    assert [[failure.step, failure.way] for failure in failures] == golden["fails"]
    assert "\n".join(lines) + "\n" == golden.out["report"]
