"""Loopy's compiler is not needed: a small command stands in for it."""

import json
import os
import signal
import subprocess
import sys

import pytest

from tests.world import COSTLIER, HARMLESS, LOOP, LOOPYD, TIGHTER, finish, hash_of

WHY = ("--reason", "reviewed")
COMPILE = "cp loop.source.yaml loop.mjs"
ROLLBACK = ("evolve", "rollback", LOOP, *WHY)


@pytest.fixture(autouse=True)
def without_loopc(monkeypatch):
    folders = (each for each in os.get_exec_path() if not os.path.exists(f"{each}/loopc"))
    monkeypatch.setenv("PATH", os.pathsep.join(folders))


@pytest.fixture
def compiled(empty):
    artifact = empty.artifact(factory_version="0.7.1")
    output(empty).write_bytes(empty.source().read_bytes())
    empty.ok("install", artifact)
    return empty


def output(world):
    return world.source().with_name("loop.mjs")


def is_built(world):
    return output(world).read_bytes() == world.source().read_bytes()


def rebuild_with(world, command):
    world.ok("policy", "set", LOOP, "rebuild", command, *WHY)


def test_loopc_reprints_the_artifact_after_an_activation_and_a_rollback(compiled):
    loopc = compiled.folder / "a bin" / "loopc"
    loopc.parent.mkdir()
    loopc.write_text('#!/bin/sh\necho noise; [ "$1" = reprint ] && cp "$2/loop.source.yaml" "$2/loop.mjs"\n')
    loopc.chmod(0o755)
    compiled.env["PATH"] = f"{loopc.parent}:{os.environ['PATH']}"
    candidate = compiled.activate(HARMLESS)
    assert is_built(compiled)
    assert compiled.process(*ROLLBACK) == (0, f"rolled back 'ship-watch' revision {candidate}\n", "")
    assert is_built(compiled)
    assert (compiled.types().count("rebuilt"), compiled.read("scheduler.json")["loops"]) == (2, {})


def test_a_command_that_leaves_loopys_program_as_it_was_has_failed_and_costs_the_loop_nothing(empty):
    artifact = empty.artifact(factory_version="0.7.1")
    output(empty).write_text("// made by Monkey D Loopy")
    empty.ok("install", artifact)
    rebuild_with(empty, "mkdir -p standalone && cp loop.source.yaml standalone/loop.mjs")
    assert "did not rewrite `loop.mjs`" in empty.refused(
        "evolve", "approve", LOOP, empty.propose(HARMLESS), *WHY
    )
    empty.ok("exec", LOOP, "--", "true")


def break_loopc(world):
    (loopc := world.folder / "loopc").write_text(
        '#!/bin/sh\n[ "$3" = --out ] || : >"$2/loop.source.yaml"; exit 1'
    )
    loopc.chmod(0o755)
    world.env["PATH"] = f"{world.folder}:{os.environ['PATH']}"


def test_a_compiler_that_fails_at_install_vouches_for_nothing(empty):
    artifact = empty.artifact(factory_version="0.7.1")
    output(empty).write_text("// made by Monkey D Loopy")
    break_loopc(empty)
    assert "not known to be from this source" in empty.ok("install", artifact).err
    assert empty.run("exec", LOOP, "--", "true").status != 0


def test_a_broken_compiler_does_not_stop_a_loop_whose_output_is_right(empty):
    artifact = empty.artifact(factory_version="0.7.1")
    output(empty).write_text("// made by Monkey D Loopy")
    empty.ok("install", artifact)
    break_loopc(empty)
    assert "its output is as it was" in empty.refused(
        "evolve", "approve", LOOP, empty.propose(HARMLESS), *WHY
    )
    empty.refused("rebuild", LOOP)
    empty.ok("exec", LOOP, "--", "true")


def test_edited_output_that_a_change_replaces_is_named_to_the_approver_and_in_the_record(compiled):
    rebuild_with(compiled, COMPILE)
    candidate = compiled.propose(HARMLESS)
    output(compiled).write_text("edited")
    assert "changed outside loopyd: `loop.mjs`" in compiled.ok("evolve", "approve", LOOP, candidate, *WHY).err
    assert "changed outside loopyd: loop.mjs" in compiled.ok("audit", "log", "--loop", LOOP).out


def test_a_template_that_was_filled_in_is_kept_when_a_rebuild_replaces_it(compiled):
    (schedule := compiled.source().with_name("schedule")).mkdir()
    for name in ("a.service", "a.timer"):
        (schedule / name).write_text("mine")
    rebuild_with(compiled, "echo theirs > schedule/a.service")
    assert "`a.service.replaced-" in compiled.ok("rebuild", LOOP).err
    assert [path.read_text() for path in sorted(schedule.iterdir())] == ["theirs\n", "mine", "mine"]

    rebuild_with(compiled, "echo newer | tee schedule/a.service schedule/a.timer")
    assert "a.service" not in compiled.ok("rebuild", LOOP).err
    assert [path.read_text() for path in sorted(schedule.iterdir())] == ["newer\n", "mine"] * 2


def test_files_that_the_compiler_could_not_write_stop_an_approval_before_it_begins(compiled, monkeypatch):
    (compiled.folder / "loopc").touch(0o755)
    compiled.env["PATH"] = str(compiled.folder)
    access = os.access  # Root may write anything, so a mode would not show it.
    monkeypatch.setattr(os, "access", lambda path, mode: access(path, mode) and ".yaml" not in str(path))
    message = compiled.refused("evolve", "approve", LOOP, compiled.propose(HARMLESS), *WHY)
    assert ("chmod u+w" in message, "approved" in compiled.types()) == (True, False)


def test_verify_tells_of_output_that_is_out_of_date(compiled):
    rebuild_with(compiled, f"! rm broken && {COMPILE}")
    compiled.activate(HARMLESS)
    compiled.source().with_name("broken").touch()
    assert compiled.run(*ROLLBACK).status == 1
    assert "is out of date" in compiled.ok("audit", "verify").err


def test_with_no_way_to_rebuild_activation_refuses_and_gives_both_ways_out(compiled):
    candidate = compiled.propose(HARMLESS)
    message = compiled.refused("evolve", "approve", LOOP, candidate, *WHY)
    assert "rebuild '<command>'" in message
    assert "rebuild none" in message
    assert is_built(compiled)
    rebuild_with(compiled, "none")
    assert "old spec" in compiled.ok("evolve", "approve", LOOP, candidate, *WHY).err
    assert not compiled.loop()["outOfDate"]


def test_a_loop_that_loopys_scheduler_starts_activates_but_its_output_is_out_of_date(compiled):
    registry = compiled.read("registry.json")
    registry["loops"][0]["schedulerAuthority"] = "operator"
    (compiled.root / "registry.json").write_text(json.dumps(registry))
    result = compiled.run("evolve", "approve", LOOP, compiled.propose(HARMLESS), *WHY)
    assert (result.status, result.out.split()[0], compiled.loop()["outOfDate"]) == (1, "activated", True)


def test_an_activation_whose_rebuild_fails_is_rolled_back_on_record_and_rebuilt(compiled):
    rebuild_with(
        compiled, f"{COMPILE}; if grep -q 'iterations: 30' loop.mjs; then echo S3CRET$? >&2; exit 3; fi"
    )
    original, candidate = compiled.source().read_bytes(), compiled.propose(HARMLESS)
    message = compiled.refused("evolve", "approve", LOOP, candidate, *WHY)
    assert "status 3; it was rolled back and rebuilt" in message
    assert "S3CRET0" in message
    assert compiled.source().read_bytes() == output(compiled).read_bytes() == original
    assert compiled.types()[-5:] == ["activated", "rebuild-failed", "rolling-back", "rolled-back", "rebuilt"]
    assert "S3CRET0" not in compiled.ok("audit", "log", "--json").out
    compiled.assert_consistent()


@pytest.mark.parametrize("command", ["false", "default", "echo '{' > loop.lock; false"])
def test_a_rollback_always_restores_the_source_and_is_out_of_date_until_rebuilt(compiled, command):
    original = compiled.source().read_bytes()
    rebuild_with(compiled, COMPILE)
    compiled.activate(HARMLESS)
    rebuild_with(compiled, command)
    result = compiled.run(*ROLLBACK)
    assert (result.status, compiled.source().read_bytes()) == (1, original)
    assert "out of date" in compiled.ok("list").err
    assert "out of date" in compiled.refused("exec", LOOP, "--", "true")
    compiled.refused("rebuild", LOOP)
    rebuild_with(compiled, COMPILE)
    compiled.ok("rebuild", LOOP)
    assert (is_built(compiled), compiled.loop()["outOfDate"]) == (True, False)


@pytest.mark.parametrize("command", [": > loop.mjs; false", ": > loop.mjs; kill -9 $PPID"])
def test_a_rebuild_that_fails_leaves_current_output_out_of_date(compiled, command):
    rebuild_with(compiled, command)
    assert compiled.process("rebuild", LOOP).status != 0
    assert compiled.loop()["outOfDate"]


def test_an_unreadable_lock_file_stops_an_activation_by_name(compiled):
    compiled.source().with_name("loop.lock").write_text("{")
    assert "loop.lock` cannot be read" in compiled.refused(
        "evolve", "approve", LOOP, compiled.propose(TIGHTER), *WHY
    )


def test_losing_the_lock_file_does_not_end_rebuilding(compiled):
    compiled.source().with_name("loop.lock").unlink()
    assert "no way to rebuild" in compiled.refused("evolve", "approve", LOOP, compiled.propose(TIGHTER), *WHY)
    rebuild_with(compiled, COMPILE)
    compiled.activate(HARMLESS)
    assert is_built(compiled)


def test_a_rollbacks_rebuild_cannot_leave_the_source_wrecked(compiled):
    original = compiled.source().read_bytes()
    rebuild_with(compiled, COMPILE)
    compiled.activate(HARMLESS)
    rebuild_with(compiled, ": > loop.source.yaml; false")
    assert (compiled.run(*ROLLBACK).status, compiled.source().read_bytes()) == (1, original)


def test_when_the_second_rebuild_fails_too_the_loop_is_back_but_out_of_date(compiled):
    rebuild_with(compiled, "false")
    candidate = compiled.propose(HARMLESS)
    assert "`loopyd rebuild ship-watch`" in compiled.refused("evolve", "approve", LOOP, candidate, *WHY)
    assert (compiled.statuses(), compiled.loop()["outOfDate"]) == ({candidate: "rolled-back"}, True)


def test_a_rebuild_is_stopped_at_its_time_limit(compiled):
    rebuild_with(compiled, "sleep 600 & sleep 600")
    compiled.ok("policy", "set", LOOP, "rebuild-timeout", "1")
    assert "time limit of 1 s" in compiled.refused("rebuild", LOOP)


def test_a_rebuild_that_wrecks_the_source_is_rolled_back_and_the_wreck_is_kept(compiled):
    rebuild_with(
        compiled, f"{COMPILE}; ! grep -q 'iterations: 30' loop.mjs || printf half > loop.source.yaml"
    )
    original = compiled.source().read_bytes()
    assert "the source changed" in compiled.refused(
        "evolve", "approve", LOOP, compiled.propose(HARMLESS), *WHY
    )
    assert compiled.source().read_bytes() == output(compiled).read_bytes() == original
    assert (compiled.root / "kept" / LOOP / hash_of(b"half")).exists()
    compiled.assert_consistent()


def test_a_rebuild_runs_under_a_claim_and_outside_the_locks(compiled):
    compiled.install("other")
    other = compiled.propose(TIGHTER, loop="other")
    approve_other = f"{LOOPYD} evolve approve other {other} --reason meanwhile"
    rebuild_with(
        compiled, f"{approve_other} && ! {LOOPYD} evolve rollback {LOOP} --reason meanwhile && {COMPILE}"
    )
    compiled.activate(HARMLESS)
    assert (compiled.statuses("other"), compiled.sql("SELECT code FROM refusals")) == (
        {other: "active"},
        [("running",)],
    )


def test_a_crash_during_the_rebuild_leaves_the_output_out_of_date(compiled):
    rebuild_with(compiled, "kill -9 $PPID")
    assert compiled.process("evolve", "approve", LOOP, compiled.propose(HARMLESS), *WHY).status == -9
    assert compiled.loop()["outOfDate"]


def test_a_restore_rebuilds_since_the_edit_may_have_been_compiled(compiled):
    rebuild_with(compiled, COMPILE)
    output(compiled).write_bytes(compiled.hand_edit(COSTLIER))
    compiled.ok("evolve", "restore", LOOP, *WHY)
    assert is_built(compiled)


def test_a_changed_schedule_says_that_the_host_trigger_needs_installing_again(world):
    assert world.ok("evolve", "approve", LOOP, world.propose(HARMLESS), *WHY).err == ""
    assert (
        "the schedule changed"
        in world.ok("evolve", "approve", LOOP, world.propose(("0 */6", "30 */6")), *WHY).err
    )
    assert "the schedule changed" in world.ok(*ROLLBACK).err
    world.hand_edit(("0 */6", "30 */6"))
    assert "the schedule changed" in world.ok("evolve", "restore", LOOP, *WHY).err


class TestExec:
    def running(self, world, script="print('up', flush=True); input()"):
        process = world.start("exec", LOOP, "--", sys.executable, "-c", script)
        assert process.stdout.readline() == "up\n"
        return process

    def test_runs_in_the_artifact_with_its_words_streams_and_status_and_records_the_revision(self, world):
        candidate = world.activate(HARMLESS)
        script = 'pwd; printf "%s|" "$@"; cat; exit 7'
        result = world.process(
            "exec", LOOP, "--", "sh", "-c", script, "sh", "--", "--json", "a b", stdin="in"
        )
        assert result == (7, f"{world.source().parent}\n--|--json|a b|in", "")
        assert world.sql("SELECT candidate, spec_hash FROM runs") == [
            (candidate, hash_of(world.source().read_bytes()))
        ]

    def test_passes_on_the_environment_and_open_files(self, world):
        world.env |= {"root": "mine", "venv": "too"}
        script = f"{LOOPYD} exec {LOOP} -- sh -c 'echo $root $venv >&3' 3>&1"
        assert subprocess.check_output(script, shell=True, env=os.environ | world.env) == b"mine too\n"

    def test_never_overlaps_an_activation_or_another_run(self, world):
        approve = ("evolve", "approve", LOOP, world.propose(HARMLESS), *WHY)
        process = self.running(world)
        assert f"pid {process.pid}" in world.refused(*approve)
        assert "is running" in world.refused("exec", LOOP, "--", "true")
        assert world.loop()["running"]["pid"] == process.pid
        assert finish(process, "\n").status == 0
        world.ok(*approve)

    def test_passes_on_signals(self, world):
        script = "import signal, sys; signal.signal(signal.SIGTERM, lambda *_: sys.exit(42))\n"
        script += "print('up', flush=True); signal.pause()"
        for number, status in ((signal.SIGTERM, 42), (signal.SIGUSR1, 128 + signal.SIGUSR1)):
            process = self.running(world, script)
            process.send_signal(number)
            assert finish(process).status == status
        assert world.read("scheduler.json")["loops"] == {}

    def test_the_claim_outlives_a_killed_loopyd_while_its_command_runs(self, world):
        process = self.running(world)
        process.kill()
        process.wait()
        assert "is running" in world.refused("exec", LOOP, "--", "true")
        finish(process, "\n")

    def test_refuses_a_drifted_source_and_says_when_the_command_cannot_start(self, world):
        missing = world.run("exec", LOOP, "--", "./no-such-program")
        assert (missing.status, "could not start" in missing.err) == (127, True)
        world.hand_edit(COSTLIER)
        assert "drifted" in world.refused("exec", LOOP, "--", "touch", "ran")
        assert not world.source().with_name("ran").exists()
