import json
import os
import shutil
import time

import pytest

from evolve.comparator.runs import Unfinished
from evolve.host import journal, run_cache
from evolve.host.runs import RunFolders
from tests.recorded import SAMPLES, place
from tests.world import dead_pid


@pytest.fixture
def artifact(tmp_path):
    for target in ("claude-native", "standalone"):
        (tmp_path / target).mkdir()
        (tmp_path / target / "loop.lock").write_text(json.dumps({"loop_id": "tally", "target": target}))
    return tmp_path / "claude-native"


@pytest.fixture
def own(artifact):
    return artifact / ".loopy" / "runs"


@pytest.fixture
def look(artifact):
    return lambda: RunFolders(str(artifact), artifact.parent / "cache")


def ids(summaries):
    return [summary.run_id for summary in summaries]


@pytest.mark.parametrize(
    ("run_id", "path"),
    {
        "default": "claude-native/.loopy/runs/default",
        "loopc/default": "claude-native/.loopy/.loopy/runs/default",
        "standalone/default": "standalone/.loopy/runs/default",
        "standalone/loopc/default": "standalone/.loopy/.loopy/runs/default",
    }.items(),
)
def test_a_run_is_found_wherever_loopy_puts_it(look, tmp_path, run_id, path):
    folder = place(tmp_path / path, "parked in a sleep")
    (folder / "lock").write_text(str(dead_pid()))
    assert (look().folder_of(run_id), ids(look().resumable())) == (folder, [run_id])
    assert list(look().running()) == []
    (folder / "lock").write_text(str(os.getpid()))
    (live,) = look().running()
    assert (look().having("lock"), look().having("stop-request.json")) == ([folder], [])
    assert (live.run_id, live.pid, live.lock) == (run_id, os.getpid(), folder / "lock")


@pytest.mark.parametrize("run_id", ["", ".", "..", "../runs/default", "default/", "/", "a\0b", "x" * 9000])
def test_no_id_leads_anywhere_but_to_a_run(look, own, run_id):
    place(own / "default", "one step")
    assert look().folder_of(run_id) is None


def test_a_lock_that_cannot_be_looked_at_is_an_error_that_names_it(look, own):
    (place(own / "default", "one step") / "lock").symlink_to("lock")
    with pytest.raises(OSError, match="runs/default/lock"):
        list(look().running())


@pytest.mark.parametrize(
    ("sample", "as_default", "as_scheduled"),
    [
        ("one step", True, False),
        ("parked in a sleep", True, False),
        ("stopped on request", True, False),
        ("waiting for approval", True, True),
        ("paused at a cap", True, True),
        ("effect in doubt", True, True),
        ("agent failed", False, False),
        ("completed with a hook", False, False),
    ],
)
def test_a_scheduled_run_counts_only_when_a_person_must_resume_it(
    look, own, sample, as_default, as_scheduled
):
    place(own / "default", sample)
    place(own / "scheduled-1700000000000", sample)
    assert ids(look().resumable()) == ["default"] * as_default + ["scheduled-1700000000000"] * as_scheduled


def test_a_retired_run_is_only_history(look, own):
    (place(own.parent / "retired" / "default-7", "effect in doubt") / "lock").write_text(str(os.getpid()))
    runs = look()
    assert (runs.resumable(), runs.needing_attention(), runs.written_since(0)) == ([], [], [])
    assert (list(runs.running()), runs.evidence().total_runs) == ([], 0)
    assert [run.original_name for run, _ in runs.history()] == ["default"]


def test_a_firing_that_does_nothing_is_not_a_write(look, own):
    meta = place(own / "default", "paused at a cap", 100) / "meta.json"
    meta.write_text(meta.read_text().replace("100000", "900000"))
    place(own / "late", "agent failed", 300)
    place(own / "early", "one step", 200)
    assert look().defaults()[0].last_event_at == 100_000
    assert [(run.run_id, run.status) for run in look().written_since(200_000)] == [
        ("early", "waiting"),
        ("late", "failed"),
    ]


@pytest.mark.parametrize(
    ("sample", "statuses"),
    {
        "agent failed": ["failed"],
        "failed at a cap": ["failed"],
        "effect in doubt": ["uncertain"],
        "waiting for approval": ["paused"],
        "paused at a cap": ["paused"],
        "stopped on request": ["stopped"],
        "stopped at a cap": [],
        "parked in a sleep": [],
        "completed with a hook": [],
    }.items(),
)
def test_which_runs_need_attention(look, own, sample, statuses):
    folder = place(own / "default", sample)
    assert [run.status for run in look().needing_attention()] == statuses
    (folder / "lock").write_text(str(os.getpid()))
    assert look().needing_attention() == []


def test_a_crash_after_a_good_step_needs_attention_though_meta_json_looks_well(look, own):
    folder = place(own / "default", "one step")
    lines = SAMPLES["cheap then costly"]["events.jsonl"].splitlines(keepends=True)
    (folder / "events.jsonl").write_text("".join(lines[:7]))
    assert [run.status for run in look().needing_attention()] == ["uncertain"]


def test_a_good_run_outlives_a_failure_but_not_a_wait_for_a_person(look, own):
    samples = ("waiting for approval", "agent failed", "one step", "agent failed", "agent failed")
    for number, sample in enumerate(samples, 1):
        place(own / f"scheduled-{number}", sample, number)
    assert ids(look().needing_attention()) == ["scheduled-5", "scheduled-4", "scheduled-1"]


def test_a_failed_default_needs_attention_again_when_cron_next_meets_it(look, own):
    failed = place(own / "default", "agent failed", 100)
    place(own / "cli-200000", "completed", 200)
    assert look().needing_attention() == []
    (failed / "lock").touch()
    (failed / "lock").unlink()
    assert ids(look().needing_attention()) == ["default"]


@pytest.fixture
def cached(look, own, monkeypatch):
    """Two runs that have been read, and a cache that keeps even so few."""
    monkeypatch.setattr(run_cache, "WORTH_KEEPING", 1)
    place(own / "default", "completed with a hook")
    place(own / "scheduled-1", "one step")
    time.sleep(0.03)
    assert (look().resumable(), len(list(look().history()))) == ([], 2)


def test_a_journal_is_read_once_and_the_cache_is_private(cached, look, tmp_path, monkeypatch):
    before = [reading for _, reading in look().history()]
    for reader in ("read", "read_meta"):
        monkeypatch.delattr(journal, reader)
    assert (look().resumable(), [reading for _, reading in look().history()]) == ([], before)
    cache = tmp_path / "cache"
    assert {path.stat().st_mode & 0o777 for path in (cache, *cache.iterdir())} == {0o700, 0o600}


def test_the_cache_is_never_trusted_over_a_changed_file(cached, look, own):
    place(own / "default", "one step")
    lock = own / "scheduled-1" / "lock"
    lock.write_text(str(os.getpid()))
    assert [run.run_id for run in look().running()] == ["scheduled-1"]
    place(own / "scheduled-1", "waiting for approval")
    lock.unlink()
    assert look().unfinished() == Unfinished(resumable=2, mid_iteration=1)


def test_a_finished_run_that_is_still_locked_is_not_forgotten(cached, look, own):
    (place(own / "late", "completed with a hook") / "lock").write_text(str(os.getpid()))
    time.sleep(0.03)
    assert (look().resumable(), [run.run_id for run in look().running()]) == ([], ["late"])


def test_an_edit_that_keeps_size_and_mtime_is_seen(cached, look, own):
    path = own / "default" / "events.jsonl"
    was = path.stat()
    path.write_bytes(path.read_bytes().replace(b"cheap", b"CHEAP"))
    os.utime(path, ns=(was.st_atime_ns, was.st_mtime_ns))
    assert look().defaults()[0].integrity == "corrupt"


def test_what_was_read_under_one_key_does_not_hold_under_another(cached, look, monkeypatch):
    monkeypatch.setenv("LOOPY_JOURNAL_KEY", "another")
    assert look().defaults()[0].integrity == "corrupt"


def test_a_damaged_or_unwritable_cache_changes_no_answer(cached, look, tmp_path):
    before = [reading for _, reading in look().history()]
    for path in (tmp_path / "cache").iterdir():
        path.write_bytes(path.read_bytes()[:40])
    assert (look().resumable(), [reading for _, reading in look().history()]) == ([], before)
    shutil.rmtree(tmp_path / "cache")
    (tmp_path / "cache").touch()
    assert (look().resumable(), [reading for _, reading in look().history()]) == ([], before)
