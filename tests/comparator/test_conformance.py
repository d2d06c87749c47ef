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
