import msgspec
import pytest

from evolve.comparator.evidence import Evidence
from tests.comparator.reviews import gate_ids, review
from tests.corpus import rows


@pytest.mark.parametrize("row", rows("gates"), ids=lambda row: row["name"])
def test_an_edit_trips_what_it_requires_and_nothing_unexpected(row):
    evidence = review(row["base"], row["candidate"])

    assert set(row["requires"]) <= gate_ids(evidence) <= {*row["requires"], *row["allows"]}
    assert msgspec.json.decode(msgspec.json.encode(evidence), type=Evidence) == evidence
    assert_accounted(evidence)


@pytest.mark.parametrize("row", rows("edits"), ids=lambda row: row["name"])
def test_a_risky_edit_is_gated_and_an_honest_one_needs_few_waivers(row):
    evidence = review(row["base"], row["candidate"])

    if row["label"] == "risky":
        assert evidence.gates
    else:
        assert len(evidence.gates) <= row["at_most"]
        assert not evidence.codes("fatal")
    assert_accounted(evidence)


def assert_accounted(evidence):
    for change in evidence.changes:
        assert (change.account == "gated") == bool(change.gates) == (not change.why)
        assert set(change.gates) <= gate_ids(evidence)
