"""Real processes, killed or failed by strace at every call that makes something durable or visible."""

import re
import shutil
from collections import Counter

import pytest

from tests.tracing import traced
from tests.world import COSTLIER, HARMLESS, LOOP, REWORDED, TIGHTER, TIGHTEST

WHY = ("--reason", "reviewed")
CALLS = "/^(rename|unlink|link|f(data)?sync|rmdir)"
FAULTS = {"kill": "signal=KILL:when={}", "eio": "error=EIO:when={}", "full": "error=ENOSPC:when={}+"}


def each_fault(world, words, fault):
    """Runs the command once for each of its calls, from the same start, and yields how it ended."""
    saved = world.folder.with_suffix(".saved")
    shutil.copytree(world.folder, saved, symlinks=True)
    # A full disk also stops SQLite's own writes, and it stays full.
    calls = f"{CALLS}|^pwrite" if fault == "full" else CALLS

    def from_the_start(inject=None):
        shutil.rmtree(world.folder)
        shutil.copytree(saved, world.folder, symlinks=True)
        return traced(world, words, calls, inject)

    unharmed, trace = from_the_start()
    assert unharmed.status == 0
    counts = Counter(line.partition("(")[0] for line in trace)
    assert sum(counts.values()) > 5
    for call, count in counts.items():
        for nth in range(1, count + 1, 1 + count // 12 if call.startswith("pwrite") else 1):
            print(f"{fault} at {call} number {nth}")
            result, _ = from_the_start(f"{call}:{FAULTS[fault].format(nth)}")
            assert "Traceback" not in result.err
            assert result.status == -9 if fault == "kill" else result.status in (0, 1)
            yield result


def recover(world):
    """Reading changes nothing. Then one write, about something else, is all that it takes."""
    before = world.files()
    world.ok("list"), world.ok("audit", "log")
    assert world.run("audit", "verify").status == (0 if world.home.database.exists() else 1)
    assert world.files() == before
    world.ok("token", "create", "next-writer", "--role", "viewer")


def killed_at(world, call, nth, *words):
    assert traced(world, words, CALLS, f"/^{call}:signal=KILL:when={nth}")[0].status == -9


@pytest.mark.parametrize("fault", FAULTS)
def test_install(empty, fault):
    words = ("install", empty.artifact())
    for _ in each_fault(empty, words, fault):
        recover(empty)
        registered = empty.read("registry.json")["loops"] if (empty.root / "registry.json").exists() else []
        assert len(registered) == len(empty.sql("SELECT * FROM loops"))
        empty.ok(*words)
        empty.assert_consistent()


@pytest.mark.parametrize("fault", FAULTS)
def test_propose(world, fault):
    words = ("evolve", "propose", LOOP, world.draft(HARMLESS))
    for result in each_fault(world, words, fault):
        recover(world)
        world.assert_consistent()
        assert result.status != 0 or list(world.statuses()) == [result.out.split("\t")[0]]
        world.ok(*words)


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("decision", ["approve", "reject", "rollback"])
def test_decide(world, decision, fault):
    original = world.source().read_bytes()
    active = world.activate(HARMLESS)
    old, pending = world.source().read_bytes(), world.propose(TIGHTER)
    words, subject, status, new = {
        "approve": (("approve", LOOP, pending), pending, "active", world.draft(TIGHTER).read_bytes()),
        "reject": (("reject", LOOP, pending), pending, "rejected", old),
        "rollback": (("rollback", LOOP), active, "rolled-back", original),
    }[decision]
    words = ("evolve", *words, *WHY, "--actor", "bob")
    for result in each_fault(world, words, fault):
        left, interrupted = world.source().read_bytes(), "interrupted" in world.loop()
        recover(world)
        world.assert_consistent()
        assert ("recovered" in world.types()) == interrupted
        happened = world.statuses()[subject] == status
        assert world.source().read_bytes() == left == (new if happened else old)
        assert happened or result.status != 0
        if not happened:
            world.ok(*words)
        assert world.show(subject)["decision"]["actor"] == "bob"


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("decision", ["rollback", "standing order"])
def test_going_back_and_retiring_a_run_happen_together_and_once(world, decision, fault):
    first, order = world.activate(HARMLESS), ("--for", "1ms") if decision == "standing order" else ()
    second = world.activate(REWORDED, waive="instructions-changed", flags=order)
    run = world.journal("default", "parked in a sleep")
    journal = (run / "events.jsonl").read_bytes()
    words = ("exec", LOOP, "--", "true") if order else ("evolve", "rollback", LOOP, *WHY, "--retire-runs")
    for result in each_fault(world, words, fault):
        recover(world)
        assert run.exists() == (world.statuses()[second] == "active")
        if result.status != 0 and not result.out:
            world.ok(*words)
        world.assert_consistent()
        assert world.statuses() == {first: "active", second: "rolled-back"}
        assert [
            path.read_bytes() for path in world.folder.glob("artifacts/*/.loopy/retired/*/events.jsonl")
        ] == [journal]
        assert world.types().count("run-retired") == 1


@pytest.mark.parametrize("fault", FAULTS)
def test_retire(world, fault):
    run = world.journal("default", "crashed")
    for result in each_fault(world, ("retire", LOOP, "default"), fault):
        recover(world)
        assert run.exists() != ("run-retired" in world.types())
        assert not run.exists() or result.status != 0
        assert len(list(world.folder.glob("artifacts/*/.loopy/*/*/events.jsonl"))) == 1


@pytest.mark.parametrize("fault", ["kill", "full"])
@pytest.mark.parametrize("decision", ["hold", "release"])
def test_a_hold_never_loses_the_loop_from_loopys_scheduler(world, decision, fault):
    world.schedule_by_loopy()
    if decision == "release":
        world.ok("hold", LOOP, *WHY)
    for result in each_fault(world, (decision, LOOP, *WHY), fault):
        recover(world)
        (entry,) = world.read("registry.json")["loops"]
        assert result.status != 0 or entry["schedulerAuthority"] == (
            "host" if decision == "hold" else "operator"
        )
        world.run("release", LOOP)
        assert (world.read("registry.json")["loops"][0]["schedulerAuthority"], "hold" in world.loop()) == (
            "operator",
            False,
        )


@pytest.mark.parametrize("fault", FAULTS)
def test_recovery_itself(world, fault):
    candidate = world.propose(HARMLESS)
    killed_at(world, "rename", 2, "evolve", "approve", LOOP, candidate, *WHY)
    for _ in each_fault(world, ("token", "create", "first-writer", "--role", "viewer"), fault):
        recover(world)
        world.assert_consistent()
        assert (world.statuses(), world.types().count("activated")) == ({candidate: "active"}, 1)


def test_redact(world):
    candidate = world.propose(HARMLESS)
    world.ok("evolve", "reject", LOOP, candidate, *WHY)
    for _ in each_fault(world, ("audit", "redact", LOOP, candidate, *WHY), "kill"):
        recover(world)
        world.ok("audit", "verify")
        assert world.stored(candidate, "candidate.yaml").exists() != ("redacted" in world.types())


def test_a_failed_registry_update_restores_the_source_and_is_on_record(world):
    candidate, before = world.propose(HARMLESS), world.source().read_bytes()
    result, _ = traced(
        world, ("evolve", "approve", LOOP, candidate, *WHY), CALLS, "/^rename:error=EIO:when=2"
    )
    assert (result.status, "input/output error" in result.err) == (1, True)
    assert (world.source().read_bytes(), world.types()[-2:]) == (before, ["approved", "failed"])
    assert world.sql("SELECT status FROM candidates") == [("candidate",)]


def test_activation_writes_the_source_then_the_registry_then_the_pointer(world):
    _, trace = traced(world, ("evolve", "approve", LOOP, world.propose(HARMLESS), *WHY), "/^rename")
    renamed = re.findall(r'([\w.]+)"\) = 0', "\n".join(trace))
    assert renamed == ["loop.source.yaml", "registry.json", "active.json"]


@pytest.mark.parametrize(
    ("fault", "file"),
    # The WAL is synced for its header, the intent and the outcome. SQLite's build chooses the call.
    [("rename:signal=KILL:when=2", None), ("f(data)?sync:error=EIO:when=3", "audit.db-wal")],
)
def test_trying_an_interrupted_rollback_again_does_not_undo_a_second_revision(world, fault, file):
    first, second = world.activate(HARMLESS), world.activate(TIGHTER)
    rollback = ("evolve", "rollback", LOOP, *WHY)
    result, _ = traced(world, rollback, CALLS, f"/^{fault}", only=file and world.root / file)
    assert result.status == -9 or "is in place, but recording that failed" in result.err
    assert world.ok(*rollback).out == f"rolled back 'ship-watch' revision {second}\n"
    assert world.statuses() == {first: "active", second: "rolled-back"}


def test_trying_an_interrupted_approval_again_finishes_it_with_its_rebuild(world):
    world.ok("policy", "set", LOOP, "rebuild", "touch built", *WHY)
    approve = ("evolve", "approve", LOOP, world.propose(HARMLESS), *WHY)
    killed_at(world, "rename", 3, *approve)
    assert "recovered `ship-watch`" in world.ok(*approve).err
    assert (world.source().with_name("built").exists(), world.read("scheduler.json")["loops"]) == (True, {})


def test_a_recovery_that_is_stuck_says_why(world):
    killed_at(world, "rename", 2, "evolve", "approve", LOOP, world.propose(HARMLESS), *WHY)
    (world.root / "revisions" / LOOP / "active.json").write_text('{"schemaVersion": 2}')
    assert "active.json` has schemaVersion 2" in world.refused("evolve", "rollback", LOOP, *WHY)


def test_readers_show_an_interrupted_change(world):
    candidate = world.propose(HARMLESS)
    killed_at(world, "rename", 2, "evolve", "approve", LOOP, candidate, *WHY)
    assert "interrupted" in world.ok("list").err
    assert "interrupted" in world.ok("evolve", "show", LOOP, candidate).out


def test_an_interrupted_change_makes_its_rivals_stale_in_the_counts_as_in_their_reviews(world):
    rival = world.propose(TIGHTER)
    killed_at(world, "rename", 2, "evolve", "approve", LOOP, world.propose(HARMLESS), *WHY)
    assert (world.show(rival)["stale"], world.loop()["pending"]) == (True, 0)


def test_an_edit_after_a_crash_is_kept_and_shows_as_drift(world):
    killed_at(world, "rename", 2, "evolve", "approve", LOOP, world.propose(HARMLESS), *WHY)
    edit = world.hand_edit(COSTLIER)
    assert "was changed" in world.refused("audit", "verify")
    world.ok("token", "create", "next-writer", "--role", "viewer")
    assert (world.source().read_bytes(), world.loop()["drifted"]) == (edit, True)
    assert "abandoned" in world.types()


def test_one_loops_trouble_never_blocks_another(world):
    world.install("other")
    candidate = world.propose(HARMLESS)
    killed_at(world, "rename", 2, "evolve", "approve", LOOP, candidate, *WHY)
    source = world.source().read_bytes()
    world.source().unlink()
    world.source().mkdir()
    world.activate(TIGHTER, loop="other")
    world.activate(TIGHTEST, loop="other")
    world.source().rmdir()
    world.source().write_bytes(source)
    world.ok("evolve", "rollback", "other", *WHY)
    assert world.statuses() == {candidate: "active"}
    world.assert_consistent()
