import re
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evolve.analysis.conditions.allowance import Exhausted
from evolve.comparator.globs import GlobSet, PathSearch

PATHS = [
    path
    for length in range(1, 7)
    for path in map("".join, product("abx/", repeat=length))
    if "" not in path.split("/")
]
globs = st.lists(st.sampled_from(["a", "b", "/", "*", "**", "**/", "?"]), min_size=1, max_size=4).map("".join)


def as_regex(patterns):
    meanings = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
    options = [re.sub(r"\*\*/|\*\*|.", lambda m: meanings.get(m[0]) or re.escape(m[0]), p) for p in patterns]
    return re.compile("|".join(options) or "(?!)")


@settings(max_examples=200)
@given(globs, st.lists(globs, max_size=3), st.lists(globs, min_size=1, max_size=2))
def test_inclusion_agrees_with_brute_force(glob, outside, within):
    wanted, avoided, needed = as_regex([glob]), as_regex(outside), as_regex(within)

    def shows(path):
        return wanted.fullmatch(path) and needed.fullmatch(path) and not avoided.fullmatch(path)

    witness = PathSearch().find(glob, GlobSet(outside), GlobSet(within))

    assert shows(witness) if witness else not any(map(shows, filter(wanted.fullmatch, PATHS)))


@pytest.mark.parametrize(
    ("glob", "outside", "witness"),
    [
        ("metrics/**/*.json", ["metrics/*.json"], "metrics/a/b.json"),
        ("a/**", ["a/*", "a/*/**"], None),
        ("a/**", ["a/**/*"], None),
        ("**.md", ["**/*.md"], None),
        ("a/*.md", ["a/?*.md"], "a/.md"),
        ("[ab].md", ["a.md", "b.md"], "[ab].md"),
        ("A.md", ["a.md"], "A.md"),
        ("a/.*", ["a/.?*"], None),
    ],
)
def test_a_witness_is_a_real_path(glob, outside, witness):
    assert PathSearch().find(glob, GlobSet(outside)) == witness


def test_a_search_that_would_take_exponential_time_gives_up():
    hard = "**a" + "?" * 24
    with pytest.raises(Exhausted):
        PathSearch().find(hard, GlobSet([f"*{hard}", "b"]))
