import os
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from evolve.errors import Refused
from evolve.service import decisions
from evolve.service.home import identify
from evolve.service.proposals import Proposer
from tests.world import HARMLESS, LOOP, TIGHTER, finish

WHY = ("--reason", "reviewed")


def together(world, commands):
    return [finish(process) for process in [world.start(*words) for words in commands]]


def rivals(world, count):
    return [
        world.propose(("max_iterations: 40", f"max_iterations: {10 + number}")) for number in range(count)
    ]


def test_installs_on_a_store_that_does_not_exist_yet_all_land(empty):
    names = [f"loop-{number}" for number in range(8)]
    assert {
        result.status for result in together(empty, [("install", empty.artifact(name)) for name in names])
    } == {0}
    for name in names:
        empty.assert_consistent(name)


def test_processes_and_threads_proposing_the_same_bytes_each_get_an_id(world):
    draft, caller = world.draft(HARMLESS), identify(None, "api")
    processes = [world.start("evolve", "propose", LOOP, draft) for _ in range(8)]
    with ThreadPoolExecutor(16) as pool:
        records = pool.map(
            lambda _: Proposer(world.home, caller, LOOP).of_file(draft.read_bytes()), range(32)
        )
        ids = [record.id for record in records] + [
            finish(process).out.split("\t")[0] for process in processes
        ]
    assert sorted(ids) == sorted(world.statuses())
    assert len(ids) == 40
    world.assert_consistent()


def test_exactly_one_of_rival_approvals_wins(world):
    results = together(
        world, [("evolve", "approve", LOOP, candidate, *WHY) for candidate in rivals(world, 8)]
    )
    assert sorted(result.status for result in results) == [0] + [1] * 7
    assert world.sql("SELECT code, count(*) FROM refusals") == [("stale", 7)]
    world.assert_consistent()


def test_exactly_one_of_rival_threads_wins(world):
    def approve(candidate):
        try:
            return decisions.approve(world.home, identify(None, "api"), LOOP, candidate, "mine").active
        except Refused:
            return None

    with ThreadPoolExecutor(12) as pool:
        assert len([winner for winner in pool.map(approve, rivals(world, 12)) if winner]) == 1
    world.assert_consistent()


def test_decisions_on_different_loops_wait_for_each_other_and_succeed(empty):
    names = [f"loop-{number}" for number in range(8)]
    for name in names:
        empty.install(name)
    commands = [("evolve", "approve", name, empty.propose(HARMLESS, loop=name), *WHY) for name in names]
    assert {result.status for result in together(empty, commands)} == {0}
    for name in names:
        empty.assert_consistent(name)


def test_proposals_and_verification_are_not_upset_by_decisions_under_way(world):
    draft, caller = world.draft(TIGHTER).read_bytes(), identify(None, "api")
    flipped = world.draft(HARMLESS).read_bytes()

    def flip():
        for _ in range(15):
            decisions.approve(
                world.home, caller, LOOP, Proposer(world.home, caller, LOOP).of_file(flipped).id, "on"
            )
            decisions.roll_back(world.home, caller, LOOP, "off")

    with ThreadPoolExecutor(1) as pool:
        flipping = pool.submit(flip)
        while not flipping.done():
            Proposer(world.home, caller, LOOP).of_file(draft)
            world.ok("audit", "verify")
        flipping.result()
    assert "refused" not in world.types()


def test_a_wait_for_the_write_lock_is_bounded_and_names_the_holder(world, monkeypatch):
    monkeypatch.setattr("evolve.store.lock.WAIT_SECONDS", 0.2)
    hold = "from evolve.service.home import Home\n"
    hold += "with Home.from_environment().database.locked(): print(); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-uc", hold], env=os.environ | world.env, **pipes) as holder:
        holder.stdout.readline()
        assert f"pid {holder.pid} holds" in world.refused("evolve", "propose", LOOP, world.draft(HARMLESS))
        world.ok("evolve", "list", LOOP)
        holder.communicate(b"\n")
    world.activate(HARMLESS)


def test_a_wait_for_loopys_registry_lock_is_bounded_and_names_the_holder(world, monkeypatch):
    monkeypatch.setattr("evolve.host.lock.WAIT_SECONDS", 0.2)
    candidate = world.propose(HARMLESS)
    (world.root / "registry.lock").write_text(str(os.getppid()))
    assert f"pid {os.getppid()} holds" in world.refused("evolve", "approve", LOOP, candidate, *WHY)
    assert (world.root / "registry.lock").read_text() == str(os.getppid())


def test_an_auditors_open_query_never_blocks_a_rollback(world):
    world.activate(HARMLESS)
    with closing(sqlite3.connect(world.root / "audit.db")) as auditor:
        auditor.execute("BEGIN")
        auditor.execute("SELECT * FROM events").fetchone()
        assert world.process("evolve", "rollback", LOOP, *WHY).status == 0
