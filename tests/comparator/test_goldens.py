"""A case gives what must trip as input, so that `--update-goldens` cannot bless a gate that went quiet."""

import msgspec
import pytest

from evolve.comparator.runs import Runs, Unfinished
from tests.comparator.reviews import change_report, gate_ids, gate_report, review, sample
from tests.corpus import edited


def reviewed(case):
    base = edited(sample(case["base"]), *case.get("base_edits", ()))
    runs = Runs(unfinished=msgspec.convert(case.get("unfinished", {}), Unfinished))
    return review(base, edited(base, *case["edits"]), runs)


@pytest.mark.golden_test("../../golden/gates/*.yml")
def test_a_gate_trips_on_risky_edits_and_no_others(golden):
    gate, cases = golden.path.stem, golden["cases"]
    found = {case["name"]: reviewed(case) for case in cases}

    assert {gate in case["trips"] for case in cases} == {True, False}
    for case in cases:
        assert gate_ids(found[case["name"]]) == set(case["trips"]), case["name"]
    report = "".join(f"# {name}\n{gate_report(evidence, gate)}" for name, evidence in found.items())
    assert report == golden.out["report"]


@pytest.mark.golden_test("../../golden/diff/*.yml")
def test_the_diff_goes_by_step_and_field(golden):
    report = "".join(f"# {case['name']}\n{change_report(reviewed(case))}" for case in golden["cases"])

    assert report == golden.out["report"]
