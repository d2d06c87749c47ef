"""The expected texts and numbers are Node's."""

from math import inf, nan

import pytest

from evolve.spec.cron import parse_cron
from evolve.spec.durations import duration_ms
from evolve.spec.members import saved_value
from evolve.spec.types import parse_type
from evolve.spec.values import UNDEFINED, json_round_trip, same_json, to_number, to_text, truthy


@pytest.mark.parametrize(
    ("number", "text"),
    [
        (1e15, "1000000000000000"),
        (1e16, "10000000000000000"),
        (1.2345e20, "123450000000000000000"),
        (-1.5e21, "-1.5e+21"),
        (1.5e-6, "0.0000015"),
        (1.5e-7, "1.5e-7"),
        (5e-324, "5e-324"),
        (2**53 + 1, "9007199254740992"),
        (10**400, "Infinity"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_number_is_written_as_javascript_writes_it(number, text):
    assert to_text(number) == text


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ("\ufeff 5.\n", "5"),
        ("\x855", "NaN"),
        ("-.5e1", "-5"),
        ("0b11", "3"),
        ("-0x1", "NaN"),
        ("٣", "NaN"),
        ("nan", "NaN"),
        ([[" 7 "]], "7"),
        ([None], "0"),
    ],
)
def test_a_value_becomes_a_number_as_in_javascript(value, text):
    assert to_text(to_number(value)) == text


def test_json_drops_undefined_and_nulls_what_is_not_finite():
    state = {"gone": UNDEFINED, "list": [UNDEFINED, nan, -inf, 2.0], "kept": {"a": False}}
    copy = json_round_trip(state)
    assert repr(copy) == repr({"list": [None, None, None, 2], "kept": {"a": False}})
    assert copy["kept"] is not state["kept"]


def test_content_is_compared_without_coercion_or_key_order():
    assert same_json({"a": [1], "b": None}, {"b": None, "a": [1.0]})
    assert not same_json({"a": [1]}, {"a": [True]})


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("$.a[1].b", False),
        ("a[00]", [1]),
        ("$..a.0.0", 1),
        ("$.a.length", 2),
        ("$.text[1]", "b"),
        ("$.a[0][0]", UNDEFINED),
        ("$.a[9]", UNDEFINED),
        ("$.nil", UNDEFINED),
        ("$.nil.constructor", UNDEFINED),
    ],
)
def test_a_save_path_picks_from_the_result(path, expected):
    assert same_json(saved_value({"nil": None, "text": "ab", "a": [[1], {"b": False}]}, path), expected)


def test_a_save_path_can_reach_what_every_object_inherits():
    assert truthy(saved_value({}, "$.constructor"))


def test_an_enum_has_trimmed_members_and_compares_text():
    declared = parse_type("enum[ a |2,true]")
    assert declared.members == ("a", "2", "true")
    assert [declared.fits(value) for value in (2, True, None, "b")] == [True, True, True, False]


def test_durations_are_in_milliseconds():
    assert [duration_ms(text) for text in ("2h", " 120m ", "0.5s", "7ms")] == [7_200_000, 7_200_000, 500, 7]


def test_cron_fields_become_the_values_that_they_match():
    cron = parse_cron("5/20 */6 1,15 1-12/5 6-7")
    assert (cron.seconds, cron.minutes, cron.hours) == ({0}, {5, 25, 45}, {0, 6, 12, 18})
    assert (cron.days, cron.months, cron.weekdays, cron.either_day) == ({1, 15}, {1, 6, 11}, {6, 0}, True)


@pytest.mark.parametrize("text", ["5-1 * * * *", "1, * * * *", "٣ * * * *", "9" * 5000 + " * * * *"], ids=len)
def test_a_bad_cron_field_is_named(text):
    with pytest.raises(ValueError, match="the minute"):
        parse_cron(text)
