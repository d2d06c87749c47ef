import json
import os

from evolve.store.claims import Claims
from tests.world import HARMLESS, LOOP

WHY = ("--reason", "it pages people")


def test_a_hold_stops_new_runs_and_no_decision_until_it_is_released(world):
    assert "cannot stop" in world.ok("hold", LOOP, *WHY, "--actor", "bob").err
    assert "on hold, by bob: it pages people" in world.refused("exec", LOOP, "--", "touch", "ran")
    assert "on hold" in world.ok("list").err
    assert world.sql("SELECT loop, actor FROM holds") == [(LOOP, "bob")]
    world.activate(HARMLESS)
    world.ok("release", LOOP)
    assert (world.source().with_name("ran").exists(), world.sql("SELECT * FROM holds")) == (False, [])
    world.ok("exec", LOOP, "--", "true")
    assert "not on hold" in world.refused("release", LOOP)


def test_a_live_run_gets_loopys_stop_request_which_a_release_takes_back(world):
    live, idle, theirs = (world.journal(name, "between steps") for name in ("default", "idle", "theirs"))
    for run in (live, theirs):
        (run / "lock").write_text(str(os.getpid()))
    (theirs / "stop-request.json").write_text('{"reason": "their own"}')
    assert "`default` is asked to stop" in world.ok("hold", LOOP, *WHY, "--actor", "bob").err
    assert json.loads((live / "stop-request.json").read_text()) | {"requestedAt": 0} == {
        "version": 1,
        "runId": "default",
        "requestedAt": 0,
        "actor": "bob",
        "reason": "loopyd hold: it pages people",
    }
    world.ok("release", LOOP)
    assert [(run / "stop-request.json").exists() for run in (live, idle, theirs)] == [False, False, True]


def test_a_firing_that_has_not_yet_locked_its_run_is_asked_too(world):
    run = world.journal("default", "between steps")
    claim = Claims(world.root, LOOP).claim("exec-7")
    assert "`exec-7` is going" in world.ok("hold", LOOP, *WHY).err
    os.close(claim)
    assert (run / "stop-request.json").exists()


def test_loopys_scheduler_loses_the_loop_for_as_long_as_it_is_held(world):
    def authority():
        return world.read("registry.json")["loops"][0]["schedulerAuthority"]

    world.schedule_by_loopy()
    for _ in range(2):
        world.ok("hold", LOOP, *WHY)
    assert (authority(), world.loop()["schedulerAuthority"]) == ("host", "operator")
    world.activate(HARMLESS)
    world.ok("release", LOOP)
    assert authority() == "operator"


def test_a_hold_that_a_handoff_has_bypassed_needs_attention_until_it_is_made_again(world):
    world.ok("hold", LOOP, "--reason", "looking into it")
    world.schedule_by_loopy()
    assert "hold bypassed" in world.ok("list").err
    world.ok("hold", LOOP, "--reason", "still looking")
    assert "hold bypassed" not in world.ok("list").err
