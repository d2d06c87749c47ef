"""A decision that is asked for again is finished, and never made twice."""

import signal
from unittest import mock

import pytest
from msgspec.structs import replace

from evolve.errors import Refused
from evolve.service import decisions
from evolve.service.decisions import Options
from evolve.service.home import identify
from evolve.service.protocol.exclusive import Exclusive
from tests.world import HARMLESS, LOOP, TIGHTER, finish, wait_until

WHY = ("--reason", "reviewed")
ROLLBACK = ("evolve", "rollback", LOOP, *WHY)


@pytest.fixture
def history(world):
    return world.activate(HARMLESS), world.activate(TIGHTER)


def assert_finished_once(world, history, *words):
    first, second = history
    again = world.ok(*ROLLBACK, *words)
    assert again.out == f"rolled back 'ship-watch' revision {second}\n"
    assert all(each in again.err for each in ("finishes an earlier try", f"--expect {first}"))
    assert (world.statuses(), world.loop()["outOfDate"]) == ({first: "active", second: "rolled-back"}, False)
    world.ok(*ROLLBACK)
    assert world.statuses()[first] == "rolled-back"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_after_a_signal_during_the_rebuild(world, history, number):
    world.ok("policy", "set", LOOP, "rebuild", "[ -e begun ] || { touch begun; sleep 600; }", *WHY)
    process = world.start(*ROLLBACK)
    wait_until(world.source().with_name("begun").exists)
    process.send_signal(number)
    finish(process)
    wait_until(lambda: "running" not in world.loop())
    assert_finished_once(world, history)


def test_after_a_rebuild_that_failed(world, history):
    world.ok("policy", "set", LOOP, "rebuild", "[ -e begun ] || { touch begun; false; }", *WHY)
    assert world.run(*ROLLBACK).status == 1
    assert_finished_once(world, history)


@pytest.mark.parametrize("flag", [None, "--expect", "--to"])
def test_after_a_full_stdout(world, history, flag):
    words = (flag, history[flag == "--expect"]) if flag else ()
    with open("/dev/full", "w") as full:
        assert world.process(*ROLLBACK, *words, stdout=full).status == 1
    assert_finished_once(world, history, *words)


def test_after_a_client_that_left_before_the_answer(world, history):
    left = []
    caller = replace(identify(None, "api"), has_left=lambda: bool(left))
    decisions.roll_back(world.home, caller, LOOP, "why", options=Options(report=left.append))
    assert_finished_once(world, history)


def test_a_rollback_that_waits_for_anothers_rebuild_undoes_no_more(world, history):
    world.ok("policy", "set", LOOP, "rebuild", "touch begun; until [ -e go ]; do sleep 0.02; done", *WHY)
    first = world.start(*ROLLBACK)
    wait_until(world.source().with_name("begun").exists)
    real = Exclusive._await_idle

    def once_the_first_has_ended(alone):
        world.source().with_name("go").touch()
        assert finish(first).status == 0
        return real(alone)

    with mock.patch.object(Exclusive, "_await_idle", once_the_first_has_ended):
        assert "no longer the active" in world.refused(*ROLLBACK, "--wait", "1m")
    assert world.statuses()[history[0]] == "active"


def test_an_approval_is_no_retry_if_it_adds_a_standing_order(world):
    approve = ("evolve", "approve", LOOP, world.propose(HARMLESS), *WHY)
    with open("/dev/full", "w") as full:
        world.process(*approve, stdout=full)
    assert "already active" in world.refused(*approve, "--for", "1h")
    assert "finishes an earlier try" in world.ok(*approve).err


def test_naming_the_active_revision_goes_further_at_once(world, history):
    with open("/dev/full", "w") as full:
        world.process(*ROLLBACK, stdout=full)
    world.ok(*ROLLBACK, "--expect", history[0])
    assert set(world.statuses().values()) == {"rolled-back"}


def test_expect_takes_a_prefix_and_refuses_any_other_revision(world, history):
    for other in (history[0], "nonsense", ""):
        assert "no longer the active revision" in world.refused(*ROLLBACK, "--expect", other)
    world.ok(*ROLLBACK, "--expect", history[1][-10:])
    assert "no longer the active revision" in world.refused(*ROLLBACK, "--expect", history[1])


def test_a_client_that_has_gone_decides_nothing(world, history):
    with pytest.raises(Refused, match="client left"):
        decisions.roll_back(world.home, replace(identify(None, "api"), has_left=lambda: True), LOOP, "why")
    assert world.statuses()[history[1]] == "active"


def test_restore_names_the_edit_that_was_seen(world):
    world.hand_edit(HARMLESS)
    seen = world.loop()["sourceHash"]
    world.hand_edit(TIGHTER)
    assert "no longer the one that was seen" in world.refused(
        "evolve", "restore", LOOP, *WHY, "--expect", seen
    )
    assert world.ok("evolve", "restore", LOOP, *WHY, "--dry-run", "--wait", "1s").out.startswith(
        "would restore"
    )
    world.ok("evolve", "restore", LOOP, *WHY, "--expect", world.loop()["sourceHash"][:10])


def test_a_streak_of_refusals_is_counted_and_buries_nothing(world):
    world.ok("hold", LOOP, *WHY)
    for _ in range(70):
        world.refused("exec", LOOP, "--", "true")
    world.ok("release", LOOP)
    assert [times for (times,) in world.sql("SELECT times FROM refusals")] == [1, 1, 1, 1, 4, 8, 16, 32, 6]
