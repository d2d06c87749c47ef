import os
import re
import shlex
import subprocess
import sys

import pytest

from evolve import __version__
from evolve.cli.parsing import parse
from evolve.cli.table import COMMANDS
from tests.world import COSTLIER, HARMLESS, LOOP, LOOPYD, finish

NASTY = "a\x1b[2J\r\u202e\x9b\nb"


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command.name)
def test_each_command_has_help_with_an_example_that_parses(empty, command):
    example = empty.ok(*command.name.split(), "--help").out.split("example:\n")[1]
    assert parse(shlex.split(re.split("[<>]", example)[0])[1:])[0] is command
    assert command.name in empty.ok("--help").out


def test_version(empty):
    assert empty.process("--version") == (0, f"loopyd {__version__}\n", "")


@pytest.mark.parametrize(
    "words",
    [
        "",
        "evolve",
        "--verbose",
        "aprove",
        "evolve approve ship-watch candidate",
        "evolve approve ship-watch candidate --reaso ok",
        "evolve approve ship-watch candidate --reason ok --dry",
        "evolve approve ship-watch candidate --reason ok --force",
        "evolve propose ship-watch",
        "evolve propose ship-watch file --from candidate",
        "evolve list ship-watch --limit 0",
        "audit log --since yesterday",
        "exec ship-watch --",
        "up --port 70000",
    ],
)
def test_a_wrong_flag_exits_2_and_does_nothing(world, words):
    world.propose(HARMLESS)
    before, result = world.files(), world.run(*words.split())
    assert (result.status, result.out, result.err[:8], world.files()) == (2, "", "loopyd: ", before)


def test_a_near_miss_gets_a_suggestion(empty):
    assert "`loopyd evolve approve`" in empty.run("approve", "x").err


def test_on_a_terminal_a_review_has_all_that_a_decision_needs_and_its_command_works(world):
    world.journal("run-1", "completed")
    world.env["NO_COLOR"] = "1"
    shown = world.terminal(
        "evolve", "propose", LOOP, world.draft(COSTLIER, ("max: 2,", "max: 2, bakoff_ms: 1,"))
    )
    for part in (
        "NEEDS 2 WAIVERS",
        "100 → 100",
        "external → external",
        "100,000 → 200,000",
        "run-1",
        "`backoff_ms`",
    ):
        assert part in shown
    assert "\x1b" not in shown
    world.ok(*shlex.split(shown.splitlines()[-1])[1:])


def test_colour_is_for_terminals(world):
    assert "\x1b[" in world.terminal("list")
    assert "\x1b" not in world.ok("evolve", "show", LOOP, world.propose(COSTLIER), "--diff").out


def test_control_characters_print_visibly_escaped_everywhere(world):
    world.journal(NASTY, "completed")
    in_spec = ("Redeploy with this fix?", '"a\\e[2J\\r\u202e\\x9b\\nb"')
    candidate = world.propose(in_spec, actor=NASTY)
    world.ok("evolve", "reject", LOOP, candidate, "--reason", NASTY, "--actor", NASTY)
    for words in (("evolve", "show", LOOP, candidate, "--diff"), ("evolve", "list", LOOP), ("audit", "log")):
        assert r"a\x1b[2J\r\u202e\x9b\nb" in world.ok(*words).out
        assert not re.search("[\x1b\r\u202e\x9b]", world.ok(*words).out + world.ok(*words, "--json").out)
    assert world.show(candidate)["proposer"] == NASTY
    assert "\x1b" not in world.run("evolve", "show", NASTY, NASTY).err + world.run("list", NASTY).err


@pytest.mark.parametrize("flag", ["--actor", "--reason", "--waive"])
def test_arguments_that_are_not_utf8_get_a_message(world, flag):
    result = world.process(
        "evolve", "approve", LOOP, world.propose(HARMLESS), "--reason", "ok", flag, b"\xff"
    )
    assert (result.status, "not valid Unicode" in result.err) == (1, True)


def test_a_closed_pipe_is_no_traceback(world):
    process = world.start("gates", "--json")
    process.stdout.close()
    assert finish(process).err == ""


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_stdout_gets_a_message(world):
    with open("/dev/full", "w") as full:
        assert world.process("list", stdout=full).err.startswith("loopyd: no space left")


@pytest.mark.parametrize("words", ["list >&-", "list 2>&-", "check - <&-"])
def test_a_closed_stream_is_no_traceback(world, words):
    done = subprocess.run(f"{LOOPYD} {words}", shell=True, env=os.environ | world.env, capture_output=True)
    assert done.stderr == b""


def test_a_state_root_that_cannot_be_made_gets_a_message(empty):
    empty.root.write_text("a file")
    assert str(empty.root) in empty.refused("install", empty.artifact())


def test_ordinary_commands_load_nothing_heavy(world):
    script = "import sys; from evolve.cli.main import run; run(sys.argv[1:]); print(*sys.modules)"

    def loaded(*words):
        done = subprocess.run(
            [sys.executable, "-c", script, *words], env=os.environ | world.env, capture_output=True
        )
        return set(done.stdout.decode().split())

    proposing = loaded("evolve", "propose", LOOP, world.draft(HARMLESS))
    assert "evolve.comparator.evaluate" in proposing
    assert not proposing & {"flask", "sqlite_utils", "psutil"}
    firing = loaded("exec", LOOP, "--", "true")
    assert "evolve.service.execution" in firing
    assert "evolve.host.building" not in firing
    assert not loaded("evolve", "approve", LOOP, "candidate", "--reason", "ok") & {
        "evolve.spec.document",
        "subprocess",
    }
