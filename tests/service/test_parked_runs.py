"""A change never leaves a loop with a run that fails at every firing."""

import pytest

from tests.world import HARMLESS, LOOP, REWORDED, TIGHTER

WHY = ("--reason", "reviewed")
ROLLBACK, RESTORE = ("evolve", "rollback", LOOP, *WHY), ("evolve", "restore", LOOP, *WHY)
WORDS = "instructions-changed"


def contents(world, folder):
    return sorted(world.files(folder).values())


def retired(world):
    return sorted(world.source().parent.glob(".loopy/retired/*"))


@pytest.mark.parametrize("way", ["rollback", "rollback with no evidence", "rollback of two", "restore"])
def test_the_way_back_is_refused_until_the_run_is_retired_whole_and_on_record(world, way):
    words = RESTORE if way == "restore" else ROLLBACK
    if way == "restore":
        world.hand_edit(REWORDED)
    else:
        candidate = world.activate(REWORDED, waive=WORDS)
    if way == "rollback with no evidence":
        world.stored(candidate, "evidence.json").unlink()
    if way == "rollback of two":
        world.activate(HARMLESS)
        words = (*words, "--to", "original")
    world.journal("done", "completed")
    run = world.journal("default", "parked in a sleep")
    journal = contents(world, run)

    message = world.refused(*words)
    assert all(each in message for each in ("`default`", "--retire-runs", "loopyd retire"))
    assert "starts afresh" in world.ok(*words, "--retire-runs").err
    (folder,) = retired(world)
    assert (contents(world, folder), run.exists(), run.with_name("done").exists()) == (journal, False, True)
    assert world.sql("SELECT json_extract(data, '$.run') FROM log WHERE type = 'run-retired'") == [
        ("default",)
    ]


def test_a_run_that_the_change_cannot_break_stays(world):
    world.activate(HARMLESS)
    run = world.journal("default", "parked in a sleep")
    world.ok(*ROLLBACK, "--retire-runs")
    assert run.exists()


def test_a_hand_edit_that_was_never_compiled_has_broken_no_run(empty):
    empty.install(factory_version="0.7.1")
    run = empty.journal("default", "parked in a sleep")
    empty.hand_edit(REWORDED)
    assert empty.run(*RESTORE).out.startswith("restored")
    assert run.exists()


def test_a_hand_edit_that_is_no_spec_has_broken_no_run(world):
    world.journal("default", "parked in a sleep")
    world.source().write_text("{")
    world.ok(*RESTORE)


@pytest.mark.parametrize(
    ("flags", "waivers"),
    [(("--waive", "unfinished-runs"), [WORDS, "unfinished-runs"]), (("--retire-runs",), [WORDS])],
)
def test_an_approval_that_accepts_the_gate_retires_the_run(world, flags, waivers):
    world.journal("default", "parked in a sleep")
    approve = ("evolve", "approve", LOOP, candidate := world.propose(REWORDED), *WHY, "--waive", WORDS)
    assert "`default`" in world.refused(*approve)
    assert (world.ok(*approve, *flags, "--dry-run", "--json").json["retiredRuns"], retired(world)) == (
        ["default"],
        [],
    )
    world.ok(*approve, *flags)
    assert (len(retired(world)), world.show(candidate)["decision"]["waivers"]) == (1, waivers)


@pytest.mark.parametrize("waive", [WORDS, f"{WORDS},unfinished-runs"])
def test_retiring_the_run_clears_the_gate(world, waive):
    world.journal("default", "parked in a sleep")
    candidate = world.propose(REWORDED)
    assert "retired/default-" in world.ok("retire", LOOP, "default").err
    world.ok("evolve", "approve", LOOP, candidate, *WHY, "--waive", waive)
    world.assert_consistent()


def test_a_dead_default_run_needs_attention_and_goes_with_retire_runs(world):
    world.activate(HARMLESS), world.activate(TIGHTER)
    world.journal("default", "crashed")
    assert "every firing returns to it" in world.ok(*ROLLBACK).err
    assert world.run("exec", LOOP, "--", "false").status == 1
    assert all(each in world.ok("list").err for each in ("run failed: `default`", "exited 1"))
    world.ok(*ROLLBACK, "--retire-runs")
    assert (len(retired(world)), world.ok("list").err) == (1, "")


@pytest.mark.parametrize("run", ["nothing", "..", "../runs/default", ""])
def test_only_a_run_can_be_retired(world, run):
    world.journal("default", "completed")
    assert "has no run" in world.refused("retire", LOOP, run)


def test_a_link_in_place_of_the_retired_folder_is_not_followed(world):
    run = world.journal("default", "completed")
    (run.parent.parent / "retired").symlink_to(world.root)
    assert "symbolic link" in world.refused("retire", LOOP, "default")
    assert run.exists()
    world.assert_consistent()
