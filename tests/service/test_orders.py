"""Trials and approvals for a time."""

import os
import time

import pytest

from evolve.service.upkeep import Upkeep
from tests.corpus import base, edited
from tests.world import COSTLIER, HARMLESS, LOOP, REWORDED, TIGHTER, finish

WHY = ("--reason", "reviewed")
BUDGETS = "budget-tokens,budget-wallclock"
ROLLED_BACK = "SELECT actor, surface, json_extract(data, '$.cause') FROM log WHERE type = 'rolled-back'"


def fire(world, script="true"):
    return world.run("exec", LOOP, "--", "sh", "-c", script)


@pytest.fixture
def later(monkeypatch):
    def step(days):
        real = time.time_ns
        monkeypatch.setattr("time.time_ns", lambda: real() + days * 86_400 * 10**9)

    return step


def soon():
    return time.time_ns() // 10**6 + 5


def test_a_firing_that_fails_its_trial_rolls_back_once_in_the_approvers_name(world):
    first, tried = world.activate(HARMLESS), world.activate(TIGHTER, flags=("--trial", "3"))
    assert "first 3 runs" in world.ok("list").err
    assert world.sql("SELECT candidate, approved_by, trial FROM standing_orders") == [(tried, "alice", 3)]
    assert fire(world).status == 0
    failed = fire(world, "exit 7")
    assert (failed.status, "failed at 2 of 3: exit status 7" in failed.err) == (7, True)
    fire(world, "exit 7")
    assert world.statuses() == {first: "active", tried: "rolled-back"}
    assert world.sql(ROLLED_BACK) == [("alice", "standing-order", "trial-failed")]
    assert world.sql("SELECT * FROM standing_orders") == []
    world.assert_consistent()


def test_a_trial_that_has_passed_is_over(world):
    tried = world.activate(HARMLESS, flags=("--trial", "2"))
    fire(world), fire(world), fire(world, "false")
    assert (world.statuses(), world.types().count("trial-passed")) == ({tried: "active"}, 1)
    assert ("order" in world.loop(), world.sql("SELECT * FROM standing_orders")) == (False, [])


@pytest.mark.parametrize("sample", ["crashed", "failed at a cap", "stopped at a cap", "paused at a cap"])
def test_a_run_outside_exec_fails_a_trial_by_its_journal_and_is_retired(world, sample):
    old = world.journal("old", "crashed")
    tried = world.activate(HARMLESS, flags=("--trial", "1"))
    Upkeep(world.home)()
    assert world.statuses() == {tried: "active"}
    broken = world.journal("scheduled-5", sample, at=soon())
    Upkeep(world.home)()
    assert (world.statuses(), broken.exists(), old.exists()) == ({tried: "rolled-back"}, False, True)


def test_firings_that_only_wait_or_that_meet_another_process_tell_a_trial_nothing(world):
    tried = world.activate(HARMLESS, flags=("--trial", "1"))
    run = world.journal("default", "parked in a sleep", at=soon())
    fire(world), fire(world)
    (run / "lock").write_text(str(os.getpid()))
    fire(world, "false")
    (run / "lock").unlink()
    world.run("exec", LOOP, "--", "./mistyped")
    assert (world.statuses(), world.loop()["order"]["trial"]) == ({tried: "active"}, 1)
    fire(world, "false")
    assert world.statuses() == {tried: "rolled-back"}


def test_a_firing_that_never_touches_its_run_does_not_pass_a_trial(world):
    world.journal("default", "completed")
    approved = world.ok("evolve", "approve", LOOP, world.propose(HARMLESS), *WHY, "--trial", "1")
    assert "will not run until `loopyd retire ship-watch default`" in approved.err
    fire(world)
    assert world.loop()["order"]["trial"] == 1


def test_a_fix_is_not_tried_on_a_run_that_has_failed_already(world):
    world.journal("default", "crashed")
    approve = ("evolve", "approve", LOOP, world.propose(HARMLESS), *WHY, "--trial", "1")
    assert "--retire-runs" in world.refused(*approve)
    assert world.ok(*approve, "--retire-runs", "--json").json["retiredRuns"] == ["default"]


def test_the_next_firing_finishes_a_rebuild_that_a_standing_order_left(world):
    world.ok("policy", "set", LOOP, "rebuild", "! rm broken", *WHY)
    world.activate(HARMLESS, flags=("--for", "1ms"))
    world.source().with_name("broken").touch()
    assert "is out of date: the command exited" in fire(world).err
    assert (fire(world).status, world.loop()["outOfDate"]) == (0, False)


def test_a_later_activation_ends_a_trial_and_is_never_undone_by_it(world):
    tried = world.activate(HARMLESS, flags=("--trial", "3"))
    assert "ends the trial" in world.ok("evolve", "approve", LOOP, second := world.propose(TIGHTER), *WHY).err
    fire(world, "false")
    assert world.statuses() == {tried: "superseded", second: "active"}


@pytest.mark.parametrize("undone_by", ["its own trial", "its rebuild"])
def test_a_revision_that_comes_back_unattended_is_on_trial_again(world, undone_by):
    world.ok("policy", "set", LOOP, "rebuild", "! rm broken", *WHY)
    tried = world.activate(HARMLESS, flags=("--trial", "3"))
    if undone_by == "its rebuild":
        world.source().with_name("broken").touch()
        world.refused("evolve", "approve", LOOP, world.propose(TIGHTER), *WHY)
    else:
        world.activate(TIGHTER, flags=("--trial", "1"))
        assert "had not passed its trial" in fire(world, "false").err
    assert world.sql("SELECT candidate, trial FROM standing_orders") == [(tried, 3)]
    assert (fire(world).status, world.loop()["active"]) == (0, tried)
    fire(world, "false")
    assert (set(world.statuses().values()), "order" in world.loop()) == ({"rolled-back"}, False)


def test_a_revision_that_a_person_brings_back_is_not_on_trial_again(world):
    world.activate(HARMLESS, flags=("--trial", "3"))
    world.activate(TIGHTER)
    world.ok("evolve", "rollback", LOOP, *WHY)
    assert ("order" in world.loop(), world.sql("SELECT * FROM standing_orders")) == (False, [])


def test_a_temporary_revision_is_gone_before_the_first_run_after_its_time(world, later):
    temporary = world.activate(
        COSTLIER, REWORDED, waive=f"{BUDGETS},instructions-changed", flags=("--for", "7d")
    )
    parked = world.journal("default", "parked in a sleep")
    ((days,),) = world.sql(
        "SELECT round(julianday(expires_at) - julianday(approved_at)) FROM standing_orders"
    )
    assert (days, "will be rolled back at" in world.ok("list").err) == (7, True)
    later(6)
    fire(world)
    later(1)
    fire(world)
    assert world.sql("SELECT candidate FROM runs") == [(temporary,), (None,)]
    assert (world.sql(ROLLED_BACK), parked.exists()) == ([("alice", "standing-order", "expired")], False)


@pytest.mark.parametrize(("cap", "retired"), [(1, True), (30, False)])
def test_a_run_that_has_used_a_temporary_raise_is_retired_with_it(empty, cap, retired):
    tight = f"max_iterations: {cap}"
    empty.install(spec=edited(base(LOOP), ("max_iterations: 40", tight)))
    run = empty.journal("default", "between steps")
    empty.activate((tight, "max_iterations: 40"), waive="max-iterations", flags=("--for", "1ms"))
    assert (fire(empty).status, run.exists()) == (0, not retired)


def test_no_order_stands_where_its_rollback_would_not_change_what_runs(empty):
    empty.install(factory_version="0.7.1")
    policy, candidate = ("policy", "set", LOOP, "rebuild"), empty.propose(HARMLESS)
    approve = ("evolve", "approve", LOOP, candidate, *WHY, "--for", "1d")
    empty.ok(*policy, "none", *WHY)
    assert "would not change what runs" in empty.refused(*approve)
    empty.ok(*policy, "true", *WHY)
    empty.ok(*approve)
    assert "would not change what runs" in empty.refused(*policy, "none", *WHY)


def test_a_faster_schedule_is_granted_for_a_time_only_where_a_rollback_would_slow_it(world):
    faster = world.propose(("0 */6 *", "0 * *"))
    approve = ("evolve", "approve", LOOP, faster, *WHY, "--waive", "schedule-expansion", "--for", "1h")
    assert "outlive its time" in world.refused(*approve)
    world.schedule_by_loopy()
    afresh = world.ok("evolve", "propose", LOOP, "--from", faster, "--json").json["id"]
    world.ok(*approve[:3], afresh, *approve[4:])


def test_a_damaged_journal_is_retired_but_one_under_another_key_is_not(world, monkeypatch):
    events = world.journal("default", "completed") / "events.jsonl"
    approve = (
        "evolve",
        "approve",
        LOOP,
        world.propose(HARMLESS),
        *WHY,
        "--retire-runs",
        "--dry-run",
        "--json",
    )
    with monkeypatch.context() as patch:
        patch.setenv("LOOPY_JOURNAL_KEY", "another")
        assert "retiredRuns" not in world.ok(*approve).json
    events.write_text(events.read_text().replace('"seq":1,', '"seq":7,'))
    assert world.ok(*approve).json["retiredRuns"] == ["default"]


def test_a_refusal_over_a_journal_that_does_not_verify_names_the_key(world, monkeypatch):
    world.activate(REWORDED, waive="instructions-changed")
    world.journal("default", "parked in a sleep")
    monkeypatch.setenv("LOOPY_JOURNAL_KEY", "another")
    assert "LOOPY_JOURNAL_KEY" in world.refused("evolve", "rollback", LOOP, *WHY)


def test_a_rollback_that_is_due_and_cannot_be_made_stops_the_runs(world, later):
    temporary = world.activate(HARMLESS, flags=("--for", "1d"))
    for copy in (world.stored(temporary, "base.yaml"), *world.root.glob("kept/*/*")):
        copy.unlink()
    later(2)
    refused = fire(world, "touch ran")
    assert all(each in refused.err for each in ("no intact copy", "due to be rolled back"))
    assert (refused.status, world.source().with_name("ran").exists()) == (1, False)


def test_nothing_is_built_on_a_temporary_revision_until_it_is_kept(world, later):
    world.ok("policy", "set", LOOP, "second-person", "on")
    temporary = world.activate(COSTLIER, waive=BUDGETS, flags=("--for", "1d"))
    approve = ("evolve", "approve", LOOP, second := world.propose(HARMLESS), *WHY)
    assert "evolve keep" in world.refused(*approve)
    assert "second-person" in world.refused("evolve", "keep", LOOP, *WHY, "--actor", "pat")
    assert world.ok("evolve", "keep", LOOP, *WHY).out == f"kept 'ship-watch' revision {temporary}\n"
    assert "not temporary" in world.refused("evolve", "keep", LOOP, *WHY)
    world.ok(*approve)
    world.ok("evolve", "rollback", LOOP, *WHY)
    later(2)
    fire(world)
    assert world.statuses() == {temporary: "active", second: "rolled-back"}


def test_an_order_outlives_a_restore_and_a_second_install(world, later):
    temporary = world.activate(HARMLESS, flags=("--for", "1d"))
    world.hand_edit(TIGHTER)
    world.ok("evolve", "restore", LOOP, *WHY)
    world.ok("uninstall", LOOP)
    later(2)
    Upkeep(world.home)()
    world.ok("install", world.source().parent)
    Upkeep(world.home)()
    assert world.statuses() == {temporary: "rolled-back"}


def test_many_firings_at_once_settle_it_once(world):
    first = world.activate(HARMLESS)
    temporary = world.activate(TIGHTER, flags=("--for", "1ms"))
    for process in [world.start("exec", LOOP, "--", "true") for _ in range(6)]:
        assert "Traceback" not in finish(process).err
    assert world.statuses() == {first: "active", temporary: "rolled-back"}
    assert world.sql("SELECT DISTINCT candidate FROM runs") == [(first,)]


@pytest.mark.parametrize("flags", [("--trial", "0"), ("--for", "7"), ("--for", "0s"), ("--wait", "soon")])
def test_a_wrong_count_or_duration_does_nothing(world, flags):
    candidate = world.propose(HARMLESS)
    assert world.run("evolve", "approve", LOOP, candidate, *WHY, *flags).status == 2
    assert world.statuses() == {candidate: "candidate"}


def test_the_server_records_drift_once_and_its_end(world):
    upkeep, original = Upkeep(world.home), world.source().read_bytes()
    world.hand_edit(COSTLIER)
    upkeep(), upkeep()
    world.source().write_bytes(original)
    upkeep(), upkeep()
    assert world.types()[-3:] == ["installed", "drifted", "drift-ended"]


def test_an_edit_that_follows_a_restore_at_once_is_recorded_too(world):
    for _ in range(2):
        world.hand_edit(COSTLIER)
        Upkeep(world.home)()
        world.ok("evolve", "restore", LOOP, *WHY)
    assert world.types().count("drifted") == 2
