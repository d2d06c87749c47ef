import json
from random import Random

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evolve.spec.document import read_spec
from evolve.spec.limits import MAX_ALIAS_USES, MAX_NESTING, MAX_PROBLEMS, MAX_SPEC_BYTES
from tests.corpus import base
from tests.spec.helpers import BASES, codes, minimal, refusal, value_of

PIECES = [
    *"[]{},:-?#&*!|>'\"\\%\t\n ~",
    *(": ", "- ", "\n  ", "&a ", "*a", "!!int ", "---\n", "${", "\\ud800", "\u202e", "1e999"),
    *("9" * 50, "x" * 500),
]  # fmt: skip
ODD_VALUES = [
    None,
    True,
    0,
    -1,
    1.5,
    1e300,
    "",
    " ",
    "${",
    "\u202e" * 500,
    [],
    [None],
    [[]],
    {},
    {"kind": []},
]


def test_a_spec_may_fill_the_size_limit_but_not_pass_it():
    full = base("bare-minimum").encode().ljust(MAX_SPEC_BYTES, b"#")
    assert read_spec(full).spec
    assert "larger than 1,048,576 bytes" in refusal(full + b"#")[2]


@pytest.mark.parametrize(("opening", "closing"), [("[", "]"), ("{a: ", "}"), ("- ", "")])
def test_nesting_stops_at_its_limit(opening, closing):
    assert value_of(opening * MAX_NESTING + closing * MAX_NESTING)
    for depth in (MAX_NESTING + 1, 200_000):
        assert "nest more than" in refusal(opening * depth + closing * depth)[2]


def test_aliases_count_towards_nesting():
    assert "nest more than" in refusal(f"- &a {'[' * 40}{']' * 40}\n- {'[' * 40}*a{']' * 40}")[2]


def test_an_anchor_may_be_used_as_often_as_loopy_allows():
    assert len(value_of("- &a x\n" + "- *a\n" * (MAX_ALIAS_USES - 1))) == MAX_ALIAS_USES
    assert "aliases repeat" in refusal("- &a x\n" + "- *a\n" * MAX_ALIAS_USES)[2]
    assert len(value_of("- &a []\n" + "- *a\n" * 500)) == 501


def test_an_alias_bomb_is_refused():
    levels = (f"- &a{level + 1} [{f'*a{level}, ' * 9}]\n" for level in range(30))
    assert "aliases repeat" in refusal("- &a0 x\n" + "".join(levels))[2]


@pytest.mark.parametrize(
    ("anchored", "limit"), [("x" * 50_000, "characters"), (f"[{'1,' * 5000}]", "values")], ids=len
)
def test_aliases_count_towards_size(anchored, limit):
    assert limit in refusal(f"- &a {anchored}\n" + "- *a\n" * 50)[2]


@pytest.mark.parametrize("number", ["9" * 5000, "0x" + "f" * 5000, "9007199254740992", "1e30"], ids=len)
def test_a_huge_number_is_refused(number):
    assert codes(minimal(then=f"caps: {{ max_iterations: {number} }}")) == ["shape"]


@pytest.mark.parametrize(
    "entries",
    [
        "pattern: react\n" * 500,
        "".join(f"key{n}: 1\n" for n in range(500)),
        "gates:\n" + "- ask: ${x}\n" * 500,
    ],
    ids=["reading", "shape", "validation"],
)
def test_the_list_of_problems_is_bounded_and_says_so(entries):
    assert codes(minimal(then=entries))[MAX_PROBLEMS:] == ["too-many"]


def test_the_list_of_warnings_is_bounded():
    document = minimal(then="meta:\n" + "".join(f"  key{n}: 1\n" for n in range(500)))
    assert document.spec
    assert len(document.warnings) == MAX_PROBLEMS + 1


def assert_well_reported(source):
    document = read_spec(source)
    assert (document.spec is None) == bool(document.problems)
    for problem in document.problems + document.warnings:
        assert problem.help
        assert 1 <= problem.line <= source.count(b"\n") + 1
        assert (problem.message + problem.help + problem.path).isprintable()
        assert len(problem.message) < 200
        msgspec.json.encode(problem)


@given(st.binary(max_size=40) | st.lists(st.sampled_from(PIECES), max_size=12).map("".join).map(str.encode))
def test_any_bytes_get_a_report(source):
    assert_well_reported(source)


@pytest.mark.parametrize("name", BASES)
def test_a_damaged_spec_gets_a_report(name):
    chance = Random(name)
    for text in [base(name)] * 80:
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(text))
            text = text[:at] + chance.choice(PIECES) + text[at + chance.randint(0, 3) :]
        assert_well_reported(text.encode())


def slots(value):
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from slots(value[key])


@pytest.mark.parametrize("name", ["lint-sweep", "ship-watch"])
@pytest.mark.parametrize("odd", ODD_VALUES, ids=lambda value: ascii(value)[:12])
def test_an_odd_value_anywhere_gets_a_report(name, odd):
    spec = value_of(base(name))
    for container, key in slots(spec):
        kept, container[key] = container[key], odd
        assert_well_reported(json.dumps(spec).encode())
        container[key] = kept
