"""The manual is true: its commands run, its queries answer, and it leaves nothing out."""

import os
import re
import subprocess

import pytest

from evolve.cli.table import COMMANDS
from evolve.lifecycle.events import FACT_TYPES
from tests.corpus import PROJECT
from tests.tools import require
from tests.world import COSTLIER, HARMLESS, LOOP, World

PAGES = [PROJECT / "README.md", PROJECT / "CHANGELOG.md", *sorted(PROJECT.glob("docs/*.md"))]


def page(name):
    return (PROJECT / name).read_text(encoding="utf-8")


def blocks(name, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page(name), re.DOTALL | re.MULTILINE)


def test_the_readmes_commands_run(tmp_path):
    for name in ("bin", "evolve"):
        (tmp_path / name).symlink_to(PROJECT / name)
    (script,) = blocks("README.md", "sh")
    env = os.environ | {"TMPDIR": str(tmp_path)}
    done = subprocess.run(["sh", "-ec", script], cwd=tmp_path, env=env, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    (review,) = blocks("README.md", "text")
    assert [line for line in review.splitlines() if line.split("  candidate-")[0] not in done.stdout] == []
    assert "rolled back 'green-build'" in done.stdout


def test_the_agents_cycle_runs(empty):
    require("curl"), require("jq")
    empty.install("my-loop")
    token = empty.ok("token", "create", "tuner", "--role", "proposer").out.strip()
    port = empty.process("up", "--background", "--port", "0", "--json").json["port"]
    script = next(block for block in blocks("docs/getting-started.md", "sh") if "curl" in block)
    env = os.environ | {"TOKEN": token, "PATH": f"{PROJECT / 'bin'}:{os.environ['PATH']}", "no_proxy": "*"}
    try:
        subprocess.run(
            ["sh", "-ec", script.replace("3210", str(port))], cwd=empty.folder, env=env, check=True
        )
    finally:
        empty.ok("down")
    assert empty.sql("SELECT proposer, spec_hash = base_hash FROM pending") == [("tuner", 1)]


def test_the_auditors_questions_are_answered_in_the_sqlite3_shell(tmp_path, monkeypatch):
    def at(hour):
        monkeypatch.setattr("time.time_ns", lambda: (1_798_848_000 + hour * 3600) * 10**9)  # 2027-01-02

    world = World(tmp_path)
    at(1)
    world.install()
    at(2)
    undone = world.activate(COSTLIER, waive="budget-tokens,budget-wallclock")
    at(4)
    world.ok("evolve", "rollback", LOOP, "--reason", "too dear", "--actor", "bob")
    waiting = world.propose(("usd: 4, ", ""))
    world.run("evolve", "approve", LOOP, waiting, "--reason", "hurry", "--actor", "eve")
    world.activate(HARMLESS)

    shell = [require("sqlite3"), "-readonly", world.root / "audit.db"]
    answers = [
        subprocess.check_output(shell, input=query, text=True) for query in blocks("docs/audit.md", "sql")
    ]
    assert [answer.splitlines() for answer in answers] == [
        [f'{LOOP}|{waiting}|pat|2027-01-02 04:00:00.000|1|[]|["budget-usd"]'],
        [
            f"2027-01-02 02:00:00.000|alice|{LOOP}|budget-tokens|caps.budget.tokens|100000|200000|fine",
            f"2027-01-02 02:00:00.000|alice|{LOOP}|budget-wallclock|caps.budget.wallclock"
            "|7200000|10800000|fine",
        ],
        [f"{LOOP}|{undone}|{world.show(undone)['candidateSpecHash']}"],
        [f"2027-01-02 04:00:00.000|eve|approve|{LOOP}|waiver-required|needs a waiver for `budget-usd`"],
        [f"{LOOP}|{undone}|alice|bob|too dear"],
    ]


def test_every_command_and_flag_is_documented():
    rows = page("docs/commands.md").splitlines()
    for command in COMMANDS:
        (row,) = (row for row in rows if re.match(rf"\| `{command.name}[ `]", row))
        flags = {argument.name for argument in command.arguments if argument.name.startswith("--")}
        assert [flag for flag in flags - {"--json", "--actor", "--reason"} if flag not in row] == []


def test_every_event_type_and_view_is_documented(world):
    views = [name for (name,) in world.sql("SELECT name FROM sqlite_master WHERE type = 'view'")]
    assert [name for name in (*FACT_TYPES, *views) if f"`{name}`" not in page("docs/audit.md")] == []


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_every_page_is_listed_and_its_links_lead_somewhere(path):
    assert path.parent == PROJECT or f"(docs/{path.name})" in page("README.md")
    links = re.findall(r"\]\((?!https?:)([^)#]+)", path.read_text(encoding="utf-8"))
    assert [link for link in links if not (path.parent / link).exists()] == []
