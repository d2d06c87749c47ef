import io
import re
from contextlib import redirect_stdout

import pytest

from evolve.cli.main import run
from evolve.cli.output import Styled, say_table
from tests.world import COSTLIER, HARMLESS, LOOP, TIGHTER


class Screen(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def screen(monkeypatch):
    """The lines that a function prints on a terminal, without the cost of a process."""
    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setenv("COLUMNS", "30")

    def lines(function, *arguments, **options):
        with redirect_stdout(Screen()) as shown:
            function(*arguments, **options)
        return shown.getvalue().splitlines()

    return lines


@pytest.fixture
def seen(world, screen, monkeypatch):
    monkeypatch.setenv("LOOPY_OPERATOR_HOME", str(world.root))
    return lambda *words: screen(run, words)


def test_a_diff_keeps_trailing_spaces_and_nothing_else_has_any(world):
    world.journal("run-1", "completed")
    draft = world.draft(("max_iterations: 40", "max_iterations: 40  "))
    candidate = world.ok("evolve", "propose", LOOP, draft, "--reason", "one\n\ntwo").out.split()[0]
    lines = world.ok("evolve", "show", LOOP, candidate, "--diff").out.splitlines()
    assert [line for line in lines if line.endswith(" ") and line != " "] == ["+  max_iterations: 40  "]


def test_columns_line_up_by_what_a_terminal_draws(screen):
    rows = [("山田太郎", "a", Styled("", "green")), ("Zoe\u0308", "b", "active")]
    assert screen(say_table, ("by", "x", ""), rows, "") == [
        "BY        X",
        "山田太郎  a",
        "Zoe\u0308       b  active",
    ]


def test_wide_text_is_cut_to_the_terminals_width(screen):
    (_, row) = screen(say_table, ("by", "change"), [("山田", "変" * 20)], "", clip=True)
    assert row == f"山田  {'変' * 11}…"


def test_a_list_claims_no_pass_for_a_review_that_no_longer_holds(world, seen):
    stale = [world.propose(TIGHTER), world.propose(COSTLIER)]
    active = world.activate(HARMLESS)
    waiting, damaged = world.propose(COSTLIER), world.propose(TIGHTER)
    world.stored(damaged, "candidate.yaml").unlink()
    rows = [re.split("  +", line) for line in seen("evolve", "list", LOOP)[1:]]
    unknown = dict.fromkeys((*stale, damaged), "?")
    assert {row[0]: row[3] for row in rows} == unknown | {active: "pass", waiting: "2 waivers"}


def test_a_filter_that_matches_nothing_does_not_say_that_there_is_nothing(world, seen):
    assert "Propose one" in seen("evolve", "list", LOOP)[0]
    world.propose(HARMLESS)
    assert seen("evolve", "list", LOOP, "--status", "rejected") == ["No candidates match."]
    assert seen("evolve", "list", LOOP, "--before", "1") == ["No candidates match."]
    assert seen("list", "--after", LOOP) == [f"No loops after `{LOOP}`."]


def test_a_limit_says_when_there_are_more_loops(world):
    world.install("another")
    first = world.ok("list", "--limit", 1)
    assert (first.out.count("\n"), first.err) == (1, "loopyd: there are more: add --after another\n")
    assert world.ok("list", "--limit", 1, "--after", "another").err == ""
    assert len(world.ok("list", "--limit", 1, "--json").json) == 1


def test_a_trial_of_one_run_is_told_whole(world):
    world.activate(HARMLESS, flags=("--trial", 1))
    assert "if its first run fails or ends at a cap" in world.ok("list").err


def test_json_wins_over_a_format_and_says_so(world):
    result = world.ok("check", world.source(), "--json", "--format", "markdown")
    assert (result.json["gates"], "--format markdown had no effect" in result.err) == ([], True)


def test_with_json_a_decision_about_a_loop_gives_the_loop_as_it_is_afterwards(world):
    held = world.ok("hold", LOOP, "--reason", "it pages people", "--json").json
    assert held["loop"]["hold"]["reason"] == "it pages people"
    assert "cannot stop" in held["notices"][-1]
    assert "hold" not in world.ok("release", LOOP, "--json").json["loop"]
