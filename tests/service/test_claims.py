"""A claim lasts exactly as long as the work, and nothing but real work stands in a rollback's way."""

import json
import os
import shutil
import signal
import subprocess
import sys
from unittest import mock

import psutil
import pytest

from evolve.service.upkeep import Upkeep
from evolve.store.claims import Claims
from tests.tools import require
from tests.world import HARMLESS, LOOP, TIGHTER, finish, wait_until

WHY = ("--reason", "reviewed")
ROLLBACK = ("evolve", "rollback", LOOP, *WHY)


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def pid_in(path):
    wait_until(lambda: path.exists() and path.read_text().endswith("\n"))
    return int(path.read_text())


@pytest.fixture
def changed(world):
    world.activate(HARMLESS)
    return world


class TestAWrapperScript:
    def start(self, world, worker):
        script = f"exec 3>/dev/null 9>/dev/null; sh -c '{worker}; echo $$ > worker; exec sleep 600' & wait"
        process = world.start("exec", LOOP, "--", "sh", "-c", script, stdout=None, stderr=None, stdin=None)
        return process, pid_in(world.source().with_name("worker"))

    def test_passes_a_signal_on_to_the_worker_that_it_leaves(self, changed):
        process, worker = self.start(changed, ":")
        process.terminate()
        assert process.wait() == 128 + signal.SIGTERM
        wait_until(lambda: is_gone(worker))
        changed.ok(*ROLLBACK)

    @pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
    def test_leaves_the_claim_with_a_worker_that_goes_on(self, changed, number):
        process, worker = self.start(changed, 'trap "" TERM')
        process.send_signal(number)
        process.wait()
        assert "is running" in changed.refused(*ROLLBACK)
        assert not is_gone(changed.loop()["running"]["pid"])
        os.kill(worker, signal.SIGKILL)
        wait_until(lambda: "running" not in changed.loop())
        changed.ok(*ROLLBACK)


def test_a_daemon_that_node_starts_does_not_keep_the_claim(changed):
    script = "child_process.execSync('sleep 600 </dev/null >/dev/null 2>&1 & echo $! > daemon')"
    assert changed.process("exec", LOOP, "--", require("node"), "-e", script).status == 0
    try:
        changed.ok(*ROLLBACK)
    finally:
        os.kill(pid_in(changed.source().with_name("daemon")), signal.SIGKILL)


class TestARebuild:
    @pytest.mark.parametrize("detach", ["", "setsid"] if shutil.which("setsid") else [""])
    def test_leaves_no_background_job_to_write_the_rejected_output(self, world, detach):
        job = f"{detach} sh -c 'echo $$ > job; sleep 600; cp rejected loop.mjs' &"
        fails = f"cp loop.source.yaml rejected; {job} until [ -s job ]; do :; done; exit 1"
        command = f"if grep -q 'iterations: 30' loop.source.yaml; then {fails}; fi"
        world.ok("policy", "set", LOOP, "rebuild", command, *WHY)
        assert "rolled back and rebuilt" in world.refused(
            "evolve", "approve", LOOP, world.propose(HARMLESS), *WHY
        )
        assert is_gone(pid_in(world.source().with_name("job")))
        assert "running" not in world.loop()

    @pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
    def test_ends_with_the_command_that_started_it(self, world, number):
        detach = "setsid" if number != signal.SIGKILL and shutil.which("setsid") else ""
        world.ok(
            "policy", "set", LOOP, "rebuild", f"{detach} sh -c 'echo $$ > job; exec sleep 600' & wait", *WHY
        )
        process = world.start("evolve", "approve", LOOP, world.propose(HARMLESS), *WHY)
        job = pid_in(world.source().with_name("job"))
        process.send_signal(number)
        assert "Traceback" not in finish(process).err
        wait_until(lambda: is_gone(job) and "running" not in world.loop())
        assert world.loop()["outOfDate"]


def test_a_claim_that_a_server_failed_to_withdraw_blocks_nothing_and_is_swept(changed):
    with mock.patch("evolve.host.scheduler.Scheduler.withdraw", side_effect=OSError(28, "no space")):
        changed.ok("exec", LOOP, "--", "true")
    assert changed.read("scheduler.json")["loops"][LOOP]["active"]["pid"] == os.getpid()
    changed.ok(*ROLLBACK)
    Upkeep(changed.home)()
    assert changed.read("scheduler.json")["loops"] == {}


class TestALock:
    @pytest.fixture
    def named(self, changed):
        """Starts a program, and writes its pid into a run's lock."""
        processes = []

        def start(*words, **options):
            processes.append(process := subprocess.Popen(words, **options))
            (changed.journal("default", "completed") / "lock").write_text(str(process.pid))
            return process

        yield start
        for process in processes:
            process.kill()
            process.wait()

    @pytest.fixture
    def node(self, changed):
        (program := changed.folder / "node").symlink_to(sys.executable)
        return program, "-c", "import time; time.sleep(600)"

    def test_that_names_no_run_is_named_and_can_be_broken_on_record(self, changed, named):
        pid = named("sleep", "600", cwd="/").pid
        message = changed.refused(*ROLLBACK)
        assert all(each in message for each in (".loopy/runs/default/lock`", "loopyd unlock"))
        changed.ok("unlock", LOOP, *WHY)
        assert changed.sql("SELECT json_extract(data, '$.pid') FROM log WHERE type = 'unlocked'") == [(pid,)]
        changed.ok(*ROLLBACK)
        assert "nothing to unlock" in changed.refused("unlock", LOOP, *WHY)

    @pytest.mark.parametrize("make", [os.mkdir, os.mkfifo, lambda path: os.symlink(path, path)])
    def test_that_is_no_plain_file_can_be_broken(self, changed, make):
        make(changed.journal("default", "completed") / "lock")
        assert "loopyd unlock" in changed.refused(*ROLLBACK)
        changed.ok("unlock", LOOP, *WHY)
        changed.ok(*ROLLBACK)

    def test_in_loopys_claim_can_be_broken_too(self, changed, named):
        changed.claim(named("sleep", "600", cwd="/").pid)
        changed.ok("unlock", LOOP, *WHY)
        changed.ok(*ROLLBACK)

    def test_of_a_javascript_program_cannot_be_broken(self, changed, named, node):
        named(*node, cwd="/")
        assert "may really be running" in changed.refused("unlock", LOOP, *WHY)

    def test_of_a_program_in_the_artifact_cannot_be_broken(self, changed, named):
        named("sleep", "600", cwd=changed.source().parent)
        assert "may really be running" in changed.refused("unlock", LOOP, *WHY)

    def test_of_our_own_cannot_be_broken(self, changed):
        claim = Claims(changed.root, LOOP).claim("exec-1")
        assert "may really be running" in changed.refused("unlock", LOOP, *WHY)
        os.close(claim)

    @pytest.mark.parametrize("is_node", [True, False])
    def test_older_than_its_process_counts_only_if_that_may_be_loopy(self, changed, named, node, is_node):
        """A clock that steps forward looks just like a pid that was used again."""
        named(*(node if is_node else ("sleep", "600")))
        with mock.patch.object(psutil.Process, "create_time", return_value=2**33):
            assert changed.run(*ROLLBACK).status == (1 if is_node else 0)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (f"revisions/{LOOP}/active.json", ""),
        ("scheduler.json", ""),
        ("scheduler.json", json.dumps({"loops": {"other": {"active": {"runId": "x"}}, "odd": 7}})),
    ],
)
@pytest.mark.parametrize("by_loopy", [False, True])
def test_a_wrecked_file_of_loopys_does_not_stop_a_rollback(changed, name, text, by_loopy):
    changed.ok("policy", "set", LOOP, "rebuild", "true", *WHY)
    if by_loopy:
        changed.schedule_by_loopy()
    (changed.root / name).write_text(text)
    changed.ok(*ROLLBACK)
    assert "candidateId" not in changed.read(f"revisions/{LOOP}/active.json")


def test_a_missing_base_is_taken_from_any_intact_copy(changed):
    wanted = changed.source().read_bytes()
    changed.stored(changed.activate(TIGHTER), "base.yaml").unlink()
    changed.ok(*ROLLBACK)
    assert changed.source().read_bytes() == wanted


def test_a_loops_journals_are_read_outside_the_write_lock(changed):
    changed.install("other")
    changed.activate(TIGHTER, loop="other")
    others = []

    def slowly(_runs):
        others.append(changed.process("evolve", "rollback", "other", *WHY).status)
        return iter(())

    with mock.patch("evolve.host.runs.RunFolders.running", slowly):
        changed.ok(*ROLLBACK)
    assert others == [0]


class TestWaiting:
    def start_run(self, world):
        run = world.start("exec", LOOP, "--", "sh", "-c", "echo up; read line")
        assert run.stdout.readline() == "up\n"
        return run

    def start_waiting(self, world, *words):
        process = world.start(*words, "--wait", "1m")

        def holds_the_lock():
            if (lock := Claims(world.root, LOOP).try_lock()) is not None:
                os.close(lock)
            return lock is None

        wait_until(holds_the_lock)
        return process

    def test_lets_no_new_run_start_and_then_decides(self, changed):
        run = self.start_run(changed)
        waiting = self.start_waiting(changed, *ROLLBACK)
        assert "is running" in changed.refused("exec", LOOP, "--", "true")
        finish(run, "\n")
        changed.ok("exec", LOOP, "--", "true")
        assert finish(waiting).status == 0
        assert changed.sql("SELECT candidate IS NULL FROM runs") == [(0,), (1,)]

    def test_ends_with_a_refusal_and_does_not_begin_for_one_that_is_certain(self, changed):
        run, candidate = self.start_run(changed), changed.propose(TIGHTER)
        approve = ("evolve", "approve", LOOP, candidate, *WHY, "--wait")
        assert "is running" in changed.refused(*approve, "50ms")
        assert "would wait for run `exec-" in changed.ok(*approve, "1d", "--dry-run").err
        assert "unknown waiver" in changed.refused(*approve, "1d", "--waive", "loop-id")
        finish(run, "\n")
