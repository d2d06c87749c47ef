"""Loopy's daemon dies if it meets `registry.lock`, or starts a loop that is half changed."""

import json
import os
import re
from unittest import mock

import pytest

from tests.tools import require
from tests.world import HARMLESS, LOOP

WHY = ("--reason", "reviewed")


def while_locked(world, *words):
    """For each time that the command takes `registry.lock`, the system calls that it makes meanwhile."""
    trace = world.folder / "trace"
    assert world.process(*words, under=[require("strace"), "-qq", "-o", trace]).status == 0
    spells = re.findall(r'^link\w*\(.*?registry\.lock"[^\n]*\n(.*?)^unlink', trace.read_text(), re.M | re.S)
    return [re.findall(r"^\w+", re.sub(r"(?m)^\w*(stat|rename)\w*", r"\1", spell), re.M) for spell in spells]


def test_beside_its_scheduler_exec_takes_no_lock_and_an_approval_one_for_a_rename(world):
    world.install("theirs")
    world.schedule_by_loopy("theirs")
    world.ok("policy", "set", LOOP, "rebuild", "true", *WHY)
    assert while_locked(world, "exec", LOOP, "--", "true") == []
    assert while_locked(world, "evolve", "approve", LOOP, world.propose(HARMLESS), *WHY) == [
        ["stat", "rename"]
    ]


def test_a_loop_of_its_own_is_claimed_while_it_is_half_changed(world):
    world.schedule_by_loopy()
    candidate, claims = world.propose(HARMLESS), []

    def written(_artifact, content):
        claims.append(world.read("scheduler.json")["loops"][LOOP]["active"]["pid"])
        world.source().write_bytes(content)

    with mock.patch("evolve.host.artifact.Artifact.write_source", written):
        world.ok("evolve", "approve", LOOP, candidate, *WHY)
    assert (claims, world.read("scheduler.json")["loops"]) == ([os.getpid()], {})


def test_an_empty_lock_is_waited_for_and_removed_only_once_it_is_abandoned(world, monkeypatch):
    monkeypatch.setattr("evolve.host.lock.WAIT_SECONDS", 0.1)
    approve = ("evolve", "approve", LOOP, world.propose(HARMLESS), *WHY)
    (lock := world.root / "registry.lock").touch()
    assert "not yet written its pid" in world.refused(*approve)
    os.utime(lock, (1, 1))
    world.ok(*approve)


def test_what_loopy_writes_just_before_we_take_the_lock_is_kept(world):
    candidate, link = world.propose(HARMLESS), os.link

    def loopy_first(*paths):
        if "note" not in (registry := world.read("registry.json")):
            (world.root / "theirs").write_text(json.dumps(registry | {"note": 1}))
            (world.root / "theirs").replace(world.root / "registry.json")
        link(*paths)

    with mock.patch("os.link", loopy_first):
        world.ok("evolve", "approve", LOOP, candidate, *WHY)
    assert world.read("registry.json")["note"] == 1
    world.assert_consistent()


@pytest.mark.parametrize("cron", ["30 */6 * * *", "0 0 */6 * * *"])
def test_an_approved_schedule_reaches_its_scheduler_and_needs_no_host_trigger(world, cron):
    def due(**times):
        slot = (
            world.read("scheduler.json")["loops"][LOOP] if not times else times | {"lastOutcome": "waiting"}
        )
        (world.root / "scheduler.json").write_text(json.dumps({"schemaVersion": 1, "loops": {LOOP: slot}}))
        return slot

    world.schedule_by_loopy()
    before = due(nextDueAt=9, pendingDueAt=8)
    world.activate(HARMLESS)
    assert due() == before
    candidate = world.propose(("0 */6 * * *", cron))
    waivers = ",".join(world.show(candidate)["requiredWaivers"])
    assert world.ok("evolve", "approve", LOOP, candidate, *WHY, "--waive", waivers).err == ""
    assert due() == {"lastOutcome": "waiting"}
    due(nextDueAt=9)
    world.ok("evolve", "rollback", LOOP, *WHY)
    assert due() == {"lastOutcome": "waiting"}
    assert "runs the loop twice" in world.ok("exec", LOOP, "--", "true").err


@pytest.mark.parametrize("cron", ["0 0 29 2 *", "0 0 31 4 */2"])
def test_a_cron_that_would_kill_its_scheduler_is_refused(world, cron):
    world.schedule_by_loopy()
    candidate = world.propose(("0 */6 * * *", cron))
    waivers = ",".join(world.show(candidate)["requiredWaivers"])
    assert "400 days" in world.refused("evolve", "approve", LOOP, candidate, *WHY, "--waive", waivers)


def test_a_review_from_before_a_handoff_does_not_count_under_its_scheduler(world):
    waiting = world.propose(
        ("  - id: confirm", "  - { id: ask, kind: breakpoint, ask: Go on? }\n  - id: confirm")
    )
    assert world.ok("evolve", "show", LOOP, waiting, "--json").json["requiredWaivers"] == []
    world.schedule_by_loopy()

    refused = world.run("evolve", "approve", LOOP, waiting, *WHY)
    assert (refused.status, "for another scheduler" in refused.err) == (1, True)
    afresh = world.ok("evolve", "propose", LOOP, "--from", waiting, "--json").json
    assert afresh["requiredWaivers"] == ["approval-removed"]
    world.ok("evolve", "approve", LOOP, afresh["id"], "--waive", "approval-removed", *WHY)
