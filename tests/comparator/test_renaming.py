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
VERSIONED = edited(CANARY, ("pattern:", "meta: { version: LIVE }\npattern:"))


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


def test_the_old_fingerprint_may_read_a_variable_whose_name_another_took():
    def watching(text, fingerprint):
        cap = f"max_iterations: 20, no_progress: {{ fingerprint: {fingerprint}, max_repeats: 9 }},"
        return edited(text, ("max_iterations: 20,", cap))

    base = edited(CANARY, ("    probes:", "    spare: { type: string }\n    probes:"))
    candidate = renamed(CANARY, "probes", "spare")

    evidence = review(watching(base, "state.spare"), watching(candidate, "iteration"))

    assert gate_ids(evidence) == {"no-progress-weakened"}


def test_two_enums_may_swap_names():
    base = edited(CANARY, ("    probes:", '    mood: { type: "enum[calm,tense]", init: calm }\n    probes:'))

    assert review(base, swapped(base, "mood", "phase")).gates == ()


def hooked(text, reading):
    return f'{text}observe: {{ hooks: {{ completed: {{ kind: shell, cmd: "./tell ${{{reading}}}" }} }} }}\n'


def test_a_variable_cannot_take_an_undeclared_name_that_a_hook_reads():
    base, candidate = (hooked(text, "state.total") for text in (CANARY, renamed(CANARY, "probes", "total")))

    assert gate_ids(review(base, candidate)) == {"effect-expansion"}


@pytest.mark.parametrize(
    ("reading", "candidate"),
    [
        ("ctx.state.probes", renamed(CANARY, "probes", "total")),
        ("'probes' in state", renamed(CANARY, "probes", "total")),
        ("runtime.state.phase", renamed(CANARY, "live", "other")),
        ("spec.caps.max_iterations", edited(CANARY, ("max_iterations: 20", "max_iterations: 19"))),
    ],
    ids=["ctx", "a bare state", "runtime", "spec"],
)
def test_nothing_is_proven_while_a_hook_reads_the_compiled_loop(reading, candidate):
    assert gate_ids(review(hooked(CANARY, reading), hooked(candidate, reading))) == {"unproven-change"}
    assert review(hooked(CANARY, "HOME"), hooked(candidate, "HOME")).gates == ()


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


@pytest.mark.parametrize(
    "edit",
    [
        ("phase: live", "phase: \"${'l' + 'ive'}\""),
        ("phase: live", "phase: \"${'LIVE'}\""),
        ("phase: live", 'phase: "${meta.version}"'),
        ("state.phase == 'live'", "state.phase == meta.version"),
    ],
    ids=["set from pieces", "set by a template", "set from meta", "tested against meta"],
)
def test_a_member_whose_old_name_stays_in_a_constant_is_gated(edit):
    base = edited(VERSIONED, edit)

    evidence = review(base.replace("LIVE", "live"), renamed(base, "live", "other").replace("LIVE", "live"))

    assert "termination-predicate" in gate_ids(evidence)


@pytest.mark.parametrize(
    ("fingerprint", "name"),
    [("state.phase", "undefined"), ("'' + state.phase + state.probes", "live1")],
    ids=["a value of another type", "the next piece"],
)
def test_a_member_that_a_fingerprint_can_mistake_for_something_else_is_gated(fingerprint, name):
    cap = f'max_iterations: 20, no_progress: {{ fingerprint: "{fingerprint}", max_repeats: 9 }},'
    base = edited(CANARY, ("max_iterations: 20,", cap), (", init: new", ""))

    assert review(renamed(base, "rolled", name), base).gates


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


@pytest.mark.parametrize(("target", "gates"), [("claude-native", {"unproven-change"}), ("standalone", set())])
def test_an_init_that_a_skill_would_run_is_gated(target, gates):
    candidate = edited(CANARY, ("    probes:", '    note: { type: string, init: "!`id`" }\n    probes:'))

    assert gate_ids(review(CANARY, candidate, target=target)) == gates
