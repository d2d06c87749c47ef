import pytest

from evolve.spec.document import read_spec
from tests.corpus import rows


@pytest.mark.parametrize("row", rows("specs"), ids=lambda row: row["name"])
def test_a_recorded_spec_gets_the_recorded_errors_and_cap(row):
    document = read_spec(row["yaml"].encode())
    assert sorted({problem.code for problem in document.problems}) == sorted(row["errors"])
    assert (document.spec and document.spec.caps.max_iterations) == row.get("maxIterations")
