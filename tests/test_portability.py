import re

from tests.corpus import PROJECT


def test_no_pattern_repeats_a_group_possessively():
    """Python 3.11.2, which Debian 12 ships, matches those wrongly. An atomic group does the same job."""
    sources = PROJECT.glob("evolve/**/*.py")
    assert [path.name for path in sources if re.search(r"\)[*+?]\+", path.read_text(encoding="utf-8"))] == []
