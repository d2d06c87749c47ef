"""Beside the daemon of Loopy's operator."""

import os
from itertools import groupby

from tests.corpus import edited
from tests.loopy.toolchain import EVERY_SECOND, PARKING, V2, WHY, ran
from tests.recorded import TALLY
from tests.world import wait_until

ROUNDS = int(os.environ.get("LOOPYD_TEST_ROUNDS", "3"))
"""Each is one approval and four `exec`s. Set it to 50 for a long run."""
WAIT = ("--wait", "20s")


def test_its_scheduler_runs_v1_v2_v1_and_its_parked_runs_stand_in_no_ones_way(loopy, empty):
    spec = edited(PARKING, EVERY_SECOND)
    artifact = loopy.install(spec)
    loopy.operator("handoff", "tally", "operator", *WHY)
    with loopy.daemon():
        wait_until(lambda: list(artifact.glob(".loopy/runs/*/meta.json")))
        candidate, approve = loopy.approval(edited(spec, *V2))
        assert "unfinished-runs" not in " ".join(approve)
        empty.ok(*approve, *WAIT)
        wait_until(lambda: ran(artifact)[-1] == "V2")
        empty.ok("evolve", "rollback", "tally", *WHY, *WAIT)
        wait_until(lambda: ran(artifact)[-1] == "V1")

    assert [revision for revision, _ in groupby(ran(artifact))] == ["V1", "V2", "V1"]
    first, second = map(ran(artifact).count, ("V1", "V2"))
    assert loopy.outcomes("runs", "failed", "tokens") == {
        "original": (first, 0, 10 * first),
        candidate: (second, 0, 600 * second),
    }
    assert not (artifact / ".loopy" / "retired").exists()
    empty.ok("audit", "verify")


def test_an_approved_schedule_reaches_its_scheduler(loopy, empty):
    artifact = loopy.install(edited(TALLY, ('"*/5 * * * *"', '"0 0 1 1 *"')))
    loopy.operator("handoff", "tally", "operator", *WHY)
    with loopy.daemon():
        said = empty.ok(*loopy.approval(edited(TALLY, EVERY_SECOND))[1])
        wait_until(lambda: ran(artifact))
    assert "crontab" not in said.out + said.err


def test_it_survives_execs_and_approvals_of_another_loop(loopy, empty):
    busy = loopy.install(edited(TALLY, EVERY_SECOND), loop="busy")
    loopy.operator("handoff", "busy", "operator", *WHY)
    spec = edited(TALLY, ("tokens: 100000", "tokens: 99999"))
    loopy.install(spec)
    with loopy.daemon() as daemon:
        wait_until(lambda: ran(busy))
        for turn in range(ROUNDS):
            empty.ok(*loopy.approval(edited(spec, ("99999", str(99998 - turn))))[1])
            for _ in range(4):
                assert empty.process("exec", "tally", "--", "true").status == 0
        fired = len(ran(busy))
        wait_until(lambda: daemon.poll() is not None or len(ran(busy)) > fired)
        assert daemon.poll() is None


def test_its_approve_passes_every_later_question_so_an_earlier_one_is_gated(loopy, empty):
    question = "  - {{ id: {0}, kind: breakpoint, ask: {0} }}\n  - {{ id: check"
    base = edited(TALLY, ("  - { id: check", question.format("deploy")))
    masked = edited(base, ("  - { id: deploy", question.format("innocent").replace("check", "deploy")))
    artifact = loopy.install(base)
    loopy.operator("handoff", "tally", "operator", *WHY)
    _, approve = loopy.approval(masked)
    assert "approval-removed" in approve
    empty.ok(*approve)
    (artifact / "finished").touch()

    assert "paused" in loopy.operator("run", "tally", "--run-id", "once")
    assert "completed" in loopy.operator("approve", "tally", "--run-id", "once", *WHY)
    assert ran(artifact) == ["V1"]


def test_one_more_sleep_makes_it_fire_a_watcher_sooner_so_that_is_gated(loopy, empty):
    hourly = edited(PARKING, ("1100ms", "1h"), ("mode: cron", "mode: watch"))
    artifact = loopy.install(hourly)
    loopy.operator("handoff", "tally", "operator", *WHY)
    blink = "  - { id: blink, kind: sleep, for: 1100ms }\n  - { id: rest"
    _, approve = loopy.approval(edited(hourly, ("  - { id: rest", blink)))
    assert "schedule-expansion" in approve
    empty.ok(*approve)
    with loopy.daemon():
        wait_until(lambda: len(ran(artifact)) >= 2)
