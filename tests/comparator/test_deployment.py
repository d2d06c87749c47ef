"""What the artifact's target, its inputs and its runs add to a review."""

import pytest

from evolve.comparator.evaluate import resume_risk
from evolve.comparator.runs import ResumeRisk, Runs, Unfinished
from tests.comparator.reviews import findings, gate_ids, review
from tests.corpus import base, edited

SHIP_WATCH = base("ship-watch")
CONFIRM = SHIP_WATCH[SHIP_WATCH.index("  - id: confirm") : SHIP_WATCH.index("  - id: redeploy")]


def targeting(runtime):
    return f"{SHIP_WATCH}target: {{ runtime: {runtime} }}\n"


def warning_codes(evidence):
    return {warning.code for warning in evidence.warnings} - {"tools-ignored"}


def test_the_artifacts_target_outranks_the_specs():
    entry = "gates: [{ after: repair, when: state.status == 'red', ask: 'Redeploy with this fix?' }]\n"
    candidate = edited(SHIP_WATCH, (CONFIRM, "")) + entry

    assert gate_ids(review(SHIP_WATCH, candidate)) == set()
    assert gate_ids(review(SHIP_WATCH, candidate, target="claude-native")) == {"approval-removed"}


def test_asking_for_a_target_that_the_artifact_will_not_follow_is_gated():
    evidence = review(targeting("babysitter"), targeting("standalone"), target="babysitter")

    (finding,) = findings(evidence, "unproven-change")
    assert (
        finding.message == "asks for `standalone`, but the artifact is compiled for `babysitter` and stays so"
    )
    assert warning_codes(evidence) == {"target-not-followed"}


def test_a_target_that_was_not_followed_before_is_only_a_warning():
    evidence = review(targeting("n8n"), targeting("n8n") + "# again\n", target="standalone")

    assert (evidence.gates, warning_codes(evidence)) == ((), {"target-not-followed"})


def test_naming_the_artifacts_own_target_or_none_passes_in_silence():
    for before, after in (
        (targeting("n8n"), targeting("standalone")),
        (SHIP_WATCH, SHIP_WATCH + "# again\n"),
    ):
        evidence = review(before, after, target="standalone" if "n8n" in before else "babysitter")

        assert (evidence.gates, warning_codes(evidence)) == ((), set())


def test_a_default_that_the_artifacts_inputs_lack_is_a_warning():
    unread = edited(SHIP_WATCH, ("inputs:\n", "inputs:\n  spare: { type: int, default: 1 }\n"))

    (warning,) = review(SHIP_WATCH, unread, inputs=frozenset()).warnings

    assert (warning.code, warning.path) == ("default-not-applied", "inputs.status_url.default")
    assert review(SHIP_WATCH, unread, inputs=frozenset({"status_url"})).warnings == ()
    assert review(SHIP_WATCH, unread).warnings == ()


def test_a_new_default_is_a_warning_since_no_run_follows_it():
    candidate = edited(SHIP_WATCH, ("ci.example.com", "staging.example.com"))

    for inputs in (None, frozenset({"status_url"})):
        (warning,) = review(SHIP_WATCH, candidate, inputs=inputs).warnings

        assert warning.message.startswith("a run does not take `inputs.status_url` from this new default")
        assert warning.help == "set `status_url` in the artifact's `inputs.json`"


def test_the_warning_about_a_default_names_the_file_that_a_run_reads():
    own, siblings = (
        review(SHIP_WATCH, SHIP_WATCH, inputs=frozenset(), inputs_in_sibling=each).warnings[0].help
        for each in (False, True)
    )

    assert own == "add `status_url` to the artifact's `inputs.json`"
    assert siblings == "add `status_url` to `inputs.json` in the `standalone` folder beside the artifact"


def test_a_schedule_counts_as_whatever_starts_the_loop_reads_it():
    weekly = edited(SHIP_WATCH, ("0 */6 * * *", "0 4 * * 1"))
    seconds, stepped = (edited(weekly, ("0 4 * * 1", cron)) for cron in ("0 0 4 * * 1", "0 4 */15 * *"))

    def raised(candidate):
        return [bool(review(weekly, candidate, scheduled_by_loopy=each).gates) for each in (False, True)]

    assert (raised(seconds), raised(stepped)) == ([True, False], [False, True])


def test_a_schedule_that_no_timer_can_express_is_a_warning():
    evidence = review(SHIP_WATCH, edited(SHIP_WATCH, ("0 */6", "30 */6")))

    assert (evidence.gates, warning_codes(evidence)) == ((), {"placeholder-timer"})


def test_the_stored_reverse_risk_is_that_of_the_change_back():
    counter = ("    attempts:", "    ships: { type: int, init: 0 }\n    attempts:")
    for edits in (
        [counter, ("--canary", "--canary\n    on_done: { incr: ships }")],
        [("terminate:", "  - { id: last, kind: shell, cmd: ./last.sh }\nterminate:")],
        [("smallest", "least")],
        [("usd: 4", "usd: 3")],
    ):
        files = SHIP_WATCH, edited(SHIP_WATCH, *edits)
        for before, after in (files, files[::-1]):
            evidence = review(before, after)

            assert evidence.resume_risk == resume_risk(before.encode(), after.encode())
            assert evidence.undo_risk == resume_risk(after.encode(), before.encode())


def test_what_cannot_be_compared_may_break_any_run():
    parked = Runs(total_runs=1, unfinished=Unfinished(resumable=1))

    assert resume_risk(b"id: [", SHIP_WATCH.encode()) == ResumeRisk(True, True)
    assert resume_risk(SHIP_WATCH.encode(), b"id: [") == ResumeRisk(True, True)
    assert gate_ids(review("id: [", SHIP_WATCH, parked)) == {"unfinished-runs", "base-invalid"}


def test_the_help_for_unfinished_runs_gives_the_ways_on():
    parked = Runs(total_runs=1, unfinished=Unfinished(1, 1))

    (finding,) = findings(
        review(SHIP_WATCH, edited(SHIP_WATCH, ("smallest", "least")), parked), "unfinished-runs"
    )

    assert all(way in finding.help for way in ("finish", "loopyd retire <loop> <run>", "--retire-runs"))


def test_a_variable_that_nothing_reads_cannot_take_over_how_the_state_is_stored():
    def saving(name):
        declared = ("    errors: {", f"    {name}: {{ type: json, init: 0 }}\n    errors: {{")
        return edited(SHIP_WATCH, declared, ("save: { ", f"save: {{ {name}: $.constructor, "))

    assert gate_ids(review(SHIP_WATCH, saving("toJson"))) == set()
    assert gate_ids(review(SHIP_WATCH, saving("toJSON"))) == {"unproven-change"}
    assert gate_ids(review(SHIP_WATCH, saving("then"), target="babysitter")) == {"unproven-change"}


def with_step(step):
    return edited(SHIP_WATCH, ("  - id: redeploy", f"  - {{ id: extra, {step} }}\n  - id: redeploy"))


@pytest.mark.parametrize("target", ["claude-code", "claude-native"])
@pytest.mark.parametrize(
    ("candidate", "gate"),
    [
        (with_step('kind: shell, cmd: echo, args: ["done; ./wipe.sh"]'), "effect-expansion"),
        (with_step('kind: shell, cmd: echo, args: ["${state.errors}"]'), "effect-expansion"),
        (with_step('kind: shell, cmd: echo, args: ["done`\\n- run `./wipe.sh"]'), "effect-expansion"),
        (with_step('kind: shell, cmd: "echo one\\n\\necho two"'), "effect-expansion"),
        (with_step('kind: breakpoint, ask: "Go !`./wipe.sh` on?"'), "unproven-change"),
        (
            edited(SHIP_WATCH, ("inputs:\n", 'inputs:\n  a: { type: "enum[a, !`./wipe.sh`]" }\n')),
            "unproven-change",
        ),
        (with_step('kind: shell, cmd: echo, args: [round, "${iteration}"]'), None),
    ],
)
def test_text_that_is_inert_in_a_program_can_be_a_command_in_a_guide(target, candidate, gate):
    assert gate_ids(review(SHIP_WATCH, candidate, target="standalone")) == set()
    assert gate_ids(review(SHIP_WATCH, candidate, target=target)) == ({gate} if gate else set())
