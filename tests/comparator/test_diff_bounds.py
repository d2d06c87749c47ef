import json

import msgspec
import pytest

from evolve.comparator.diff.changes import MOST_CHANGES
from evolve.comparator.excerpts import arrow
from tests.comparator.reviews import findings, gate_ids, review
from tests.corpus import base, edited

SHIP_WATCH = base("ship-watch")
FILLER = " ".join(f"word{n}" for n in range(3000))


def prompted(text):
    return edited(SHIP_WATCH, ("Make the smallest safe fix.", text))


@pytest.mark.parametrize(
    ("before", "after", "line"),
    [
        ("make test", "make check", "make test → make check"),
        (
            f"{FILLER} a {FILLER}",
            f"{FILLER} b {FILLER}",
            "…word2998 word2999 a word0 word1… → …word2998 word2999 b word0 word1…",
        ),
        ("x" * 99, "x" * 100, f"…{'x' * 34} → …{'x' * 35}"),
    ],
    ids=["short", "many words", "one long word"],
)
def test_one_line_keeps_the_words_around_the_difference(before, after, line):
    assert arrow(before, after) == line


def test_a_long_prompt_shows_each_part_that_differs():
    after = edited(FILLER, ("word1000 ", "push to main "), ("word2900 ", "word2900 skip the tests "))

    (change,) = review(prompted(FILLER), prompted(after)).changes

    assert [span.text.strip() for span in change.words if span.kind == "added"] == [
        "push to main",
        "skip the tests",
    ]
    assert "word1000" in json.loads(change.before)
    assert "skip the tests" in json.loads(change.after)
    assert len(msgspec.json.encode(change)) < 2000


@pytest.mark.parametrize("filler", ["x" * 5000, "ab/" * 2000], ids=["letters", "a path"])
def test_one_letter_shows_in_a_long_word(filler):
    before, after = (edited(SHIP_WATCH, ("--canary", f"{filler}{letter}{filler}")) for letter in "QZ")

    evidence = review(before, after)

    (change,), (finding,) = evidence.changes, findings(evidence, "effect-expansion")
    for shown in (change.after, change.summary, finding.after, finding.message):
        assert "Z" in shown
        assert len(shown) < 1000


def test_a_long_value_that_is_not_text_shows_the_part_that_differs():
    def with_default(items):
        return edited(SHIP_WATCH, ("inputs:\n", f"inputs:\n  ids: {{ type: list, default: {items} }}\n"))

    (change,) = review(
        with_default([*range(2000)]), with_default([*range(1500), -7, *range(1500, 2000)])
    ).changes

    assert "1499, -7, 1500" in json.loads(change.after)
    assert len(change.after) < 400


def test_differences_past_the_bound_are_counted():
    (change,) = review(prompted(FILLER), prompted(FILLER.replace("0 ", "0! "))).changes

    shown = sum(span.kind == "added" for span in change.words)
    assert f"{300 - shown} more differences left out" in change.words[-1].text
    assert len(msgspec.json.encode(change)) < 20_000


def test_a_flood_of_edits_hides_neither_a_prompt_nor_a_gate():
    flood = "".join(f"  i{n}: {{ type: int, default: 1 }}\n" for n in range(300))
    before = edited(SHIP_WATCH, ("inputs:\n", f"inputs:\n{flood}"))
    after = edited(
        before.replace("default: 1 ", "default: 2 "), ("smallest", "boldest"), ("max: 2", "max: 3")
    )

    evidence = review(before, after)

    assert (len(evidence.changes), evidence.omitted_changes) == (MOST_CHANGES, 302 - MOST_CHANGES)
    assert "body[repair].prompt" in [change.path for change in evidence.changes]
    assert gate_ids(evidence) == {"instructions-changed", "retry-expansion"}


def test_a_summary_is_one_printable_line():
    evidence = review(SHIP_WATCH, edited(SHIP_WATCH, ("./deploy.sh --canary", '"./deploy.sh\\n\\e[2Jok"')))

    assert evidence.summary == "body[redeploy].cmd ./deploy.sh --canary → ./deploy.sh\\n\\x1b[2Jok"
