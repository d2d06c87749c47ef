"""The hook, the action and the manual's way to an activation, each run as its host would run it."""

import os
import re
import shlex
import subprocess

import pytest

from evolve.spec.reading.builder import read_value
from tests.corpus import PROJECT
from tests.repository.repo import spec
from tests.tools import require
from tests.world import COSTLIER, HARMLESS

ACTION = PROJECT / ".github" / "actions" / "check"


def test_the_hook_judges_what_is_staged(repo):
    (hook,) = read_value((PROJECT / ".pre-commit-hooks.yaml").read_bytes())
    program, *words = shlex.split(hook["entry"])
    assert (program, hook["always_run"], hook["pass_filenames"]) == ("loopyd", True, False)
    repo.write("loops/a.yaml", spec("a", COSTLIER))
    assert repo.world.run(*words).status == 0
    repo.git("rm", "-q", "--cached", "loops/b.yaml")
    assert repo.world.run(*words).status == 1


@pytest.fixture
def action(repo):
    (step,) = read_value((ACTION / "action.yml").read_bytes())["runs"]["steps"]
    assert "${{" not in step["run"]
    folder = repo.world.folder

    def run(**inputs):
        env = {
            name: inputs.get(re.fullmatch(r"\$\{\{ inputs\.(\w+) }}", value)[1], "")
            for name, value in step["env"].items()
        }
        env |= {"GITHUB_ACTION_PATH": ACTION, "RUNNER_TEMP": folder}
        env |= {"GITHUB_STEP_SUMMARY": folder / "summary", "GITHUB_OUTPUT": folder / "output"}
        return subprocess.run(
            ["bash", "-ec", step["run"]], env=os.environ | env, capture_output=True, text=True
        )

    return run


def test_the_action_marks_lines_and_writes_a_summary(repo, action):
    repo.write("--waive=budget-tokens/c d.yaml", spec("b", COSTLIER))
    repo.git("rm", "-q", "loops/a.yaml", "loops/b.yaml")
    done = action(
        base="main", paths="--waive=budget-tokens\n\n  loops\n", waive="a:loop-deleted\nbudget-wallclock"
    )
    assert done.returncode == 1
    assert re.findall(r"(?m)^::error .*title=b%3A (\S+)", done.stdout) == ["budget-tokens"]
    summary = (repo.world.folder / "summary").read_text()
    assert summary.startswith("### loopyd: 2 loops checked, 1 failing")
    report = (repo.world.folder / "output").read_text().strip().removeprefix("report=")
    assert (repo.folder / report).read_text() == summary


def test_the_actions_inputs_stay_text(repo, action):
    odd = '"; touch ran; $(touch ran) `touch ran`'
    done = action(base=odd, paths=odd, waive=odd, fixtures=odd)
    assert (done.returncode, done.stdout) == (2, "")
    assert not (repo.folder / "ran").exists()


def test_a_merged_change_becomes_a_candidate(repo):
    require("jq")
    repo.world.install("a")
    repo.git("clone", "-q", repo.folder, clone := repo.world.folder / "clone")
    repo.write("loops/a.yaml", spec("a", HARMLESS))
    repo.commit()
    (script,) = re.findall(
        r"(?s)```sh\n(before=.*?)```", (PROJECT / "docs/git.md").read_text(encoding="utf-8")
    )
    env = os.environ | repo.world.env | {"PATH": f"{PROJECT / 'bin'}:{os.environ['PATH']}"}
    done = subprocess.run(
        ["sh", "-ec", script], cwd=clone, env=env, capture_output=True, text=True, check=True
    )
    repo.world.ok("evolve", "approve", "a", done.stdout.split("\t")[0], "--reason", "merged")
    assert repo.world.source("a").read_text() == spec("a", HARMLESS)
