"""One more wait or question is not always safer."""

import pytest

from tests.comparator.reviews import findings, gate_ids, review
from tests.corpus import edited

RELEASE = """\
loopspec: "0.1"
id: release
pattern: poll-until
inputs: { hosts: { type: list, default: [a] } }
state: { vars: { errors: { type: int, init: 1 } } }
body:
  - { id: check, kind: shell, cmd: ./check.sh, save: { errors: $.errors } }
  - { id: confirm, kind: breakpoint, ask: Deploy to production? }
  - { id: deploy, kind: shell, cmd: ./deploy.sh }
  - { id: rest, kind: sleep, for: 5m }
terminate: { signal: oracle, until: state.errors == 0 }
caps: { max_iterations: 9, budget: { wallclock: 2h } }
schedule: { mode: cron, cron: "0 * * * *" }
"""
ASK = "{ id: ask, kind: breakpoint, ask: Go on? }"
RARELY = edited(RELEASE, ("id: confirm,", "id: confirm, when: state.errors > 5,"))


def before(step_id, step, spec=RELEASE):
    return edited(spec, (f"  - {{ id: {step_id},", f"  - {step}\n  - {{ id: {step_id},"))


def when(condition, step):
    return step.replace("kind:", f"when: {condition}, kind:", 1)


def nap(duration):
    return f"{{ id: nap, kind: sleep, for: {duration} }}"


def each_host(condition, step):
    return f"{{ id: each, when: {condition}, kind: reduce, over: inputs.hosts, body: [{step}] }}"


MASKING = {
    "new": (RELEASE, before("confirm", ASK)),
    "new, and later than one that may be skipped": (RARELY, before("rest", ASK, RARELY)),
    "wider": (before("confirm", when("state.errors > 5", ASK)), before("confirm", ASK)),
    "swapped": (before("deploy", ASK), before("confirm", ASK)),
    "swapped, with guards": tuple(
        before(at, when("state.errors > 2", ASK), RARELY) for at in ("deploy", "confirm")
    ),
    "no longer approves itself": (
        before("confirm", ASK.replace("ask:", "auto_approve_in: [nonInteractive], ask:")),
        before("confirm", ASK),
    ),
}
NOT_MASKING = {
    "after one that is always asked": (RELEASE, before("rest", ASK)),
    "the only one, wider": (RARELY, RELEASE),
    "swapped, and never both asked": tuple(
        before(at, when("state.errors < 2", ASK), RARELY) for at in ("deploy", "confirm")
    ),
}


@pytest.mark.parametrize("case", MASKING)
def test_a_question_that_can_newly_come_first_hides_the_other(case):
    message = "approving `ask` would also pass `confirm`, unasked"

    scheduled = review(*MASKING[case], scheduled_by_loopy=True)
    assert (gate_ids(scheduled), scheduled.warnings) == ({"approval-removed"}, ())
    assert [each.message for each in findings(scheduled, "approval-removed")] == [message]
    by_cron = review(*MASKING[case])
    assert by_cron.gates == ()
    assert [(each.code, each.message) for each in by_cron.warnings] == [("question-masked", message)]


@pytest.mark.parametrize("scheduled", [True, False])
@pytest.mark.parametrize("case", NOT_MASKING)
def test_a_question_that_hides_no_other_passes(case, scheduled):
    evidence = review(*NOT_MASKING[case], scheduled_by_loopy=scheduled)
    assert (evidence.gates, evidence.warnings) == ((), ())


@pytest.mark.parametrize(("action", "gates"), [("breakpoint", {"approval-removed"}), ("fail", set())])
def test_a_pause_at_a_lower_budget_hides_a_question_too(action, gates):
    base = before("confirm", "{ id: fix, kind: agent, harness: codex, prompt: Fix it. }")
    base = edited(base, ("2h }", f"2h, tokens: 9000 }}, on_cap_exceeded: {action}"))
    assert gate_ids(review(base, edited(base, ("9000", "900")), scheduled_by_loopy=True)) == gates


def test_a_budget_that_is_only_checked_after_the_question_hides_none():
    base = before("deploy", "{ id: fix, kind: agent, harness: codex, prompt: Fix it. }")
    assert review(base, edited(base, ("2h }", "1h }")), scheduled_by_loopy=True).gates == ()


PARKING = {
    "new": (RELEASE, before("deploy", nap("5s"))),
    "longer": (before("deploy", nap("1s")), before("deploy", nap("2s"))),
    "wider": (before("deploy", when("state.errors > 5", nap("5s"))), before("deploy", nap("5s"))),
    "in a wider reduce": tuple(before("deploy", each_host(f"state.errors > {n}", nap("5s"))) for n in (5, 2)),
    "wakes later": tuple(
        before("deploy", f"{{ id: nap, kind: sleep, until: state.errors != 9{more} }}")
        for more in ("", " && state.errors != 8")
    ),
}


@pytest.mark.parametrize("case", PARKING)
def test_loopys_scheduler_never_gets_past_a_wait(case):
    scheduled = review(*PARKING[case], scheduled_by_loopy=True)
    assert [each.message for each in findings(scheduled, "unproven-change")] == [
        "Loopy's scheduler never resumes a run that waits here, so `deploy` would not run"
    ]
    assert review(*PARKING[case]).gates == ()


@pytest.mark.parametrize("candidate", [before("deploy", nap("1s")), edited(RELEASE, ("5m", "10m"))])
def test_under_it_a_short_wait_passes_and_so_does_the_last(candidate):
    assert review(RELEASE, candidate, scheduled_by_loopy=True).gates == ()


def test_under_it_a_wait_that_parked_already_may_grow():
    assert (
        review(*(before("deploy", nap(each)) for each in ("5s", "9s")), scheduled_by_loopy=True).gates == ()
    )


DAILY = ("0 * * * *", "0 4 * * *")
NAPPING = before("deploy", nap("5s"))
STRANDING = {
    **{name: tuple(edited(each, DAILY) for each in both) for name, both in PARKING.items()},
    "a slower schedule": (NAPPING, edited(NAPPING, DAILY)),
    "a lower budget": (NAPPING, edited(NAPPING, ("2h", "50m"))),
}


@pytest.mark.parametrize("case", STRANDING)
def test_cron_never_gets_past_a_wait_if_it_next_fires_past_the_budget(case):
    assert [each.message for each in findings(review(*STRANDING[case]), "unproven-change")] == [
        "a run that waits at `nap` goes on at the next firing, which is past its wallclock budget, "
        "so `deploy` would not run"
    ]


@pytest.mark.parametrize(
    ("base", "edit"),
    [
        (RELEASE, DAILY),
        (RELEASE, ("2h", "50m")),
        (NAPPING, ("2h", "90m")),
        (edited(NAPPING, DAILY), ("2h", "50m")),
    ],
)
def test_a_schedule_or_a_budget_that_newly_strands_no_effect_passes(base, edit):
    assert review(base, edited(base, edit)).gates == ()


def test_a_wait_past_the_budget_is_gated_through_its_reduce_too():
    base, candidate = (before("deploy", each_host(f"state.errors > {n}", nap("3h"))) for n in (5, 2))
    [finding] = findings(review(base, candidate), "unproven-change")
    assert "longer than its whole wallclock budget" in finding.message


WATCH = edited(
    RELEASE,
    ("kind: breakpoint, ask: Deploy to production?", "kind: agent, harness: codex, prompt: Review it."),
    ("mode: cron", "mode: watch"),
    ("wallclock: 2h", "wallclock: 2h, tokens: 9000"),
)
RESTLESS = edited(WATCH, ("for: 5m", "for: 1s"))
POLLING = before("rest", "{ id: nap, kind: sleep, until: state.errors != 9 }", WATCH)
RESTS_FIRST = before("confirm", nap("5m"), WATCH)
SOONER = {
    "a wait that wakes in fewer cases": (
        POLLING,
        edited(POLLING, ("!= 9", "!= 9 && state.errors != 8")),
        "at `nap`",
        "5 s, not 300 s",
    ),
    "an earlier sleep": (WATCH, before("rest", nap("2s"), WATCH), "at `nap`", "2 s, not 300 s"),
    "a sleep that now parks": (RESTLESS, edited(RESTLESS, ("1s", "2s")), "at `rest`", "2 s, not 60 s"),
    "two sleeps swapped": (
        edited(WATCH, ("terminate:", f"  - {nap('9s')}\nterminate:")),
        before("rest", nap("9s"), WATCH),
        "at `nap`",
        "9 s, not 300 s",
    ),
    "a question": (
        before("rest", when("state.errors > 5", ASK), WATCH),
        before("rest", ASK, WATCH),
        "at `ask`",
        "60 s, not 300 s",
    ),
    "a lower budget": (WATCH, edited(WATCH, ("9000", "900")), "at this budget", "60 s, not 300 s"),
    "a cron that was ignored": (
        *(edited(WATCH, ("0 * * * *", "* * * * *"), ("watch", mode)) for mode in ("watch", "cron")),
        "in mode `cron`",
        "60 s, not 300 s",
    ),
}


@pytest.mark.parametrize("case", SOONER)
def test_what_ends_a_firing_early_makes_loopys_scheduler_fire_sooner(case):
    base, candidate, how, pace = SOONER[case]
    scheduled = review(base, candidate, scheduled_by_loopy=True)
    anywhere = {"capability-expansion"} if "cron" in how else set()
    assert gate_ids(scheduled) == {"schedule-expansion", *anywhere}
    [finding] = findings(scheduled, "schedule-expansion")
    assert finding.message.endswith(f"{how}, Loopy's scheduler starts the loop every {pace}")
    assert gate_ids(review(base, candidate)) == anywhere


@pytest.mark.parametrize(
    ("base", "candidate"),
    [
        (WATCH, edited(WATCH, ("5m", "10m"))),
        (WATCH, before("rest", nap("6m"), WATCH)),
        (RESTLESS, edited(RESTLESS, ("9000", "900"))),
        (RESTS_FIRST, edited(RESTS_FIRST, ("9000", "900"))),
        (POLLING, edited(POLLING, ("state.errors != 9", "9 != state.errors"))),
    ],
)
def test_what_leaves_it_as_long_a_rest_passes(base, candidate):
    assert review(base, candidate, scheduled_by_loopy=True).gates == ()
