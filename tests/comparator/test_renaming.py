"""Variables that swap names, and members of an enum that get others."""

import re

import pytest

from evolve.comparator.runs import Runs, Unfinished
from tests.comparator.reviews import findings, gate_ids, review, sample
from tests.corpus import edited

CANARY, SHIP_WATCH = sample("canary"), sample("ship-watch")
RESUMABLE = Runs(unfinished=Unfinished(resumable=1))
COUNTERS = edited(
    CANARY,
    ("    probes:", "    pages: { type: int, init: 0 }\n    probes:"),
    ("when: state.errors > 0.1,", "when: state.errors > 0.1 && state.pages < 1, on_done: { incr: pages },"),
)


def swapped(text, one, other):
    names = {one: other, other: one}
    return re.sub(rf"(?<!\$\.)\b({one}|{other})\b", lambda found: names[found[0]], text)


def renamed(text, old, new):
    return re.sub(rf"\b{old}\b", new, text)


@pytest.mark.parametrize(
    ("base", "one", "other"),
    [(CANARY, "errors", "probes"), (SHIP_WATCH, "errors", "attempts"), (COUNTERS, "pages", "probes")],
    ids=["a saved variable and a counter", "one in a prompt", "two counters that are declared alike"],
)
def test_two_variables_may_swap_names(base, one, other):
    evidence = review(base, swapped(base, one, other))

    assert evidence.gates == ()
    assert [(change.kind, change.account) for change in evidence.changes] == [("renamed", "same")] * 2


def test_a_swap_that_misses_a_place_is_gated():
    candidate = edited(swapped(COUNTERS, "pages", "probes"), ("state.pages >= 3", "state.probes >= 3"))

    assert "effect-expansion" in gate_ids(review(COUNTERS, candidate))


def test_a_swap_would_mislead_a_run_that_resumes():
    found = findings(review(COUNTERS, swapped(COUNTERS, "pages", "probes"), RESUMABLE), "unfinished-runs")

    assert [each.message.partition("resumes ")[2] for each in found] == [
        "holds another variable under that name"
    ] * 2


@pytest.mark.parametrize("member", ["new", "live", "rolled"])
def test_a_member_that_stays_inside_the_loop_may_get_another_name(member):
    base = edited(
        CANARY,
        ("max_iterations: 20,", "max_iterations: 20, no_progress: { fingerprint: F, max_repeats: 9 },"),
        ("fingerprint: F", "fingerprint: \"state.phase + ':' + state.probes\""),
    )
    candidate = renamed(base, member, "other")

    assert review(base, candidate).gates == ()
    assert gate_ids(review(base, candidate, RESUMABLE)) == {"unfinished-runs"}


@pytest.mark.parametrize(
    "edit",
    [("state.phase == 'other'", "state.phase == 'live'"), ("phase: rolled", "phase: other")],
    ids=["a test keeps the old name", "another step sets it too"],
)
def test_what_comes_with_a_members_new_name_is_still_judged(edit):
    candidate = edited(renamed(CANARY, "live", "other"), edit)

    assert "termination-predicate" in gate_ids(review(CANARY, candidate))


@pytest.mark.parametrize(
    ("edit", "target"),
    [
        (("./probe.sh", '"./probe.sh ${state.phase}"'), None),
        (('.com" }', '.com", body: { phase: "${state.phase}" } }'), "babysitter"),
        (("state.errors > 0.1", "state.phase > 'm'"), None),
        (("Ship it?", "Ship it?"), "n8n"),
    ],
    ids=["in a command", "in a mapping body", "by its spelling", "on a target without state"],
)
def test_a_member_that_is_seen_outside_needs_one_waiver(edit, target):
    base = edited(CANARY, edit)

    evidence = review(base, renamed(base, "live", "other"), target=target)

    assert gate_ids(evidence) == {"termination-predicate"}
    assert {change.gates for change in evidence.changes} == {("termination-predicate",)}


def test_that_waiver_shows_every_harm():
    (gate,) = review(SHIP_WATCH, renamed(SHIP_WATCH, "pending", "busy")).gates

    assert [(each.path, each.witness) for each in gate.findings] == [
        ("state.vars.status.init", None),
        ("body[wait].when", 'can now be skipped with `state.status` = "pending"'),
    ]


def test_that_waiver_never_covers_a_question_or_another_edit():
    candidate = SHIP_WATCH.replace("'red'", "'bad'").replace(",red,", ",bad,")
    assert gate_ids(review(SHIP_WATCH, candidate)) == {"approval-removed"}
    assert gate_ids(review(SHIP_WATCH, edited(candidate, ("--canary", "--all")))) == {
        "approval-removed",
        "effect-expansion",
    }
