import json
import time

import pytest

from evolve.service.upkeep import Upkeep
from tests.corpus import rows
from tests.recorded import TALLY, place

WHY = ("--reason", "reviewed")
CHANGE = ("max_iterations: 50", "max_iterations: 40")
COMPILED = {"loopspec_version": "0.1", "factory_version": "0.7.1"}


@pytest.fixture
def at(monkeypatch):
    return lambda seconds: monkeypatch.setattr("time.time_ns", lambda: seconds * 10**9)


@pytest.fixture
def runs(empty, at):
    """The folder of runs of a compiled loop, installed at 100 s."""
    at(100)
    folder = empty.install("tally", TALLY, **COMPILED)
    empty.ok("policy", "set", "tally", "rebuild", "true", *WHY)
    return folder / ".loopy" / "runs"


def outcomes(world, *fields, loop="tally"):
    """A row for each revision, then for what is set apart, if anything is."""
    result = world.ok("evolve", "outcomes", loop, "--json").json
    rows = {row["revision"]: row for row in result["revisions"]}
    rows |= {name: result[name] for name in ("earlier", "handEdited") if result[name]["runs"]}
    assert all(
        row["runs"] == row["completed"] + row["capped"] + row["failed"] + row["other"]
        for row in rows.values()
    )
    return {name: tuple(row[field] for field in fields) for name, row in rows.items()}


def test_each_run_counts_under_the_revision_that_ran_it(empty, runs, at):
    at(200)
    candidate = empty.activate(CHANGE, loop="tally")
    at(300)
    empty.ok("evolve", "rollback", "tally", *WHY)
    samples = {
        50: "completed",
        150: "completed",
        250: "failed at a cap",
        260: "agent failed",
        350: "completed",
    }
    for seconds, sample in samples.items():
        place(runs / f"run-{seconds}", sample, seconds)
    assert outcomes(empty, "completed", "capped", "failed", "iterations", "tokens") == {
        "original": (2, 0, 0, 4, 20),
        candidate: (0, 1, 1, 7, 70),
        "earlier": (1, 0, 0, 2, 10),
    }


def test_each_revision_has_its_score_and_the_time_that_it_went_live(empty, at):
    at(100)
    empty.install()
    at(200)
    candidate = empty.activate(("trace: journal", "trace: none"), waive="score-regression")
    assert outcomes(empty, "score", "firstLiveAt", "active", loop="ship-watch") == {
        "original": (100, 100_000, False),
        candidate: (90, 200_000, True),
    }


@pytest.mark.parametrize("folder", ["runs/default", "retired/default-12"])
def test_one_long_run_is_split_at_the_change(empty, runs, at, folder):
    at(200)
    candidate = empty.activate(CHANGE, loop="tally")
    place(runs.parent / folder, "cheap then costly", 110, 120, 130, 210, 220)
    assert outcomes(empty, "runs", "iterations", "tokens", "usd") == {
        "original": (1, 3, 30, 0.03),
        candidate: (1, 2, 1200, 1.2),
    }


def test_an_ending_belongs_to_the_revision_that_met_it(empty, runs, at):
    at(200)
    candidate = empty.activate(CHANGE, loop="tally")
    place(runs / "default", "failed at a cap", 110, 120, 210)
    assert outcomes(empty, "capped", "other", "iterations") == {"original": (0, 1, 2), candidate: (1, 0, 5)}


def test_what_a_damaged_journal_does_not_date_is_given_to_no_revision(empty, runs, at):
    at(200)
    candidate = empty.activate(CHANGE, loop="tally")
    journal = place(runs / "default", "cheap then costly", 110, 120, 130, 210, 220) / "events.jsonl"
    journal.write_text("".join(journal.read_text().splitlines(keepends=True)[:6]))
    assert outcomes(empty, "iterations", "usd") == {
        "original": (1, 0.01),
        candidate: (0, 0),
        "earlier": (4, 1.22),
    }


@pytest.mark.parametrize(
    ("folder", "ran_the_source"),
    {
        "runs/default": False,
        "runs/default.old": False,
        "runs/scheduled-400000": True,
        "runs/nightly": True,
        "retired/scheduled-400000-12": True,
        ".loopy/runs/default": True,
    }.items(),
)
def test_unbuilt_output_runs_the_old_revision_and_loopys_operator_the_source(
    empty, runs, at, folder, ran_the_source
):
    at(200)
    candidate = empty.activate(CHANGE, loop="tally")
    at(300)
    empty.ok("policy", "set", "tally", "rebuild", "false", *WHY)
    empty.run("evolve", "rollback", "tally", *WHY)
    logged = (
        ("run.step", "tally", "nightly"),
        ("run.stop", "tally", "default"),
        ("run.step", "other", "default"),
    )
    lines = (json.dumps({"action": action, "loopId": loop, "runId": run}) for action, loop, run in logged)
    (empty.root / "operator-events.jsonl").write_text("torn\n" + "\n".join(lines))
    place(runs.parent / folder, "one step", 400)
    assert outcomes(empty, "iterations") == {"original": (ran_the_source,), candidate: (not ran_the_source,)}


def test_imported_revisions_get_the_runs_of_loopys_scheduler(empty):
    artifact = empty.folder / "artifact"
    for row in rows("loopy-home"):
        path = empty.folder / row["path"].replace("home/", "state/")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(row["text"].replace("{ROOT}", str(empty.folder)))
    (artifact / "loop.lock").write_text(
        json.dumps({"loop_id": "bare-minimum", "target": "standalone", **COMPILED})
    )
    empty.ok("audit", "import")
    last = empty.sql("SELECT max(at) FROM events WHERE surface = 'import'")[0][0] / 1000
    place(artifact / ".loopy/runs/scheduled-1", "one step", last + 1)
    place(artifact / ".loopy/runs/default", "cheap then costly", last + 1)
    found = outcomes(empty, "iterations", loop="bare-minimum")
    active = empty.loop("bare-minimum")["active"]
    assert {name: row for name, row in found.items() if row != (0,)} == {"original": (5,), active: (1,)}


def test_what_ran_under_a_hand_edit_is_set_apart_during_it_and_afterwards(empty, runs, at):
    empty.hand_edit(CHANGE, loop="tally")
    now = round(time.time())
    place(runs / "default", "cheap then costly", 110, 120, 130, now + 10, now + 30)
    assert outcomes(empty, "iterations", "usd") == {"original": (3, 0.03), "handEdited": (2, 1.2)}
    assert "(hand edit)\t" in empty.ok("evolve", "outcomes", "tally").out
    at(now + 20)
    empty.ok("evolve", "restore", "tally", *WHY)
    assert outcomes(empty, "iterations", "usd") == {"original": (4, 0.63), "handEdited": (1, 0.6)}


def test_what_ran_on_changed_output_is_set_apart_until_it_is_rebuilt(empty, runs, at):
    (runs.parent.parent / "loop.mjs").write_text("// compiled from another spec")
    now = round(time.time())
    place(runs / "default", "cheap then costly", 110, 120, 130, now + 10, now + 30)
    at(now + 20)
    empty.ok("rebuild", "tally")
    assert outcomes(empty, "iterations") == {"original": (4,), "handEdited": (1,)}


def test_an_edit_that_was_undone_by_hand_is_set_apart_if_the_server_saw_it(empty, runs, at):
    at(200)
    empty.hand_edit(CHANGE, loop="tally")
    Upkeep(empty.home)()
    at(300)
    empty.source("tally").write_text(TALLY)
    Upkeep(empty.home)()
    place(runs / "default", "cheap then costly", 110, 120, 130, 210, 310)
    assert outcomes(empty, "iterations") == {"original": (4,), "handEdited": (1,)}
