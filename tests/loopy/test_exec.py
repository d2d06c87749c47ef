"""A standalone loop, started as cron starts it."""

import time

from tests.corpus import edited
from tests.loopy.toolchain import PARKING, V2, WHY, ran
from tests.recorded import TALLY

ROLLBACK = ("evolve", "rollback", "tally", *WHY)


def test_it_runs_v1_v2_v1_with_a_run_parked_across_each_change(loopy, empty):
    artifact = loopy.install(PARKING)
    assert "wakeAt" in loopy.step().json
    parked = (artifact / ".loopy/runs/default/events.jsonl").read_bytes()

    candidate, approve = loopy.approval(edited(PARKING, *V2))
    empty.ok(*approve, "--retire-runs")
    assert [path.read_bytes() for path in artifact.glob(".loopy/retired/*/events.jsonl")] == [parked]
    assert "wakeAt" in loopy.step().json

    refusal = empty.refused(*ROLLBACK)
    assert "`default`" in refusal and "--retire-runs" in refusal
    empty.ok(*ROLLBACK, "--retire-runs")
    assert "wakeAt" in loopy.step().json

    assert ran(artifact) == ["V1", "V2", "V1"]
    assert loopy.outcomes("runs", "failed", "usd") == {"original": (2, 0, 0.02), candidate: (1, 0, 0.6)}
    empty.ok("audit", "verify")


def test_a_parked_run_goes_on_across_a_change_that_cannot_break_it(loopy, empty):
    loopy.install(PARKING)
    wake_at = loopy.step().json["wakeAt"]
    candidate, approve = loopy.approval(edited(PARKING, ("max_iterations: 50", "max_iterations: 40")))
    empty.ok(*approve)
    time.sleep(max(0, wake_at / 1000 - time.time()))
    assert loopy.step().json["iteration"] == 1
    assert loopy.outcomes("iterations", "usd") == {"original": (0, 0.01), candidate: (1, 0)}


def test_the_printed_crontab_line_gives_true_outcomes(loopy, empty):
    artifact = loopy.install(TALLY)
    command = empty.ok("trigger", "tally", "--only", "crontab").out.split(" ", 5)[5]

    def fire(times):
        agent = f"LOOPY_CLAUDE_CODE_BIN={empty.env['LOOPY_CLAUDE_CODE_BIN']}"
        loopy.run("env", "-i", agent, "/bin/sh", "-ec", command * times, cwd="/")

    fire(3)
    candidate, approve = loopy.approval(edited(TALLY, *V2))
    empty.ok(*approve)
    fire(2)
    assert ran(artifact) == ["V1", "V1", "V1", "V2", "V2"]
    assert loopy.outcomes("iterations", "usd") == {"original": (3, 0.03), candidate: (2, 1.2)}


def test_a_hand_edit_that_was_compiled_and_run_is_set_apart(loopy, empty):
    artifact = loopy.install(TALLY)
    loopy.step()
    loopy.compile(edited(TALLY, *V2))
    assert loopy.step().status == 1
    loopy.run("node", "loop.mjs", "step", cwd=artifact)
    empty.ok("evolve", "restore", "tally", *WHY)
    loopy.step()
    assert ran(artifact) == ["V1", "V2", "V1"]
    assert loopy.outcomes("iterations", "usd") == {"original": (2, 0.02), "handEdited": (1, 0.6)}


def test_a_loop_that_fails_at_every_firing_needs_attention_until_its_run_is_retired(loopy, empty):
    loopy.install(edited(TALLY, ("prompt: cheap", "prompt: broken")))
    assert [loopy.step().status for _ in range(2)] == [1, 1]
    assert "failed" in empty.ok("list").err
    empty.ok("retire", "tally", "default", *WHY)
    assert "failed" not in empty.ok("list").err
    assert loopy.outcomes("failed") == {"original": (1,)}
