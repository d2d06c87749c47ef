"""A newcomer's first commands: from a fresh clone, and from an installed package."""

import os
import re
import shutil
import signal
import subprocess
import sys

import pytest

from tests.corpus import PROJECT
from tests.tools import require
from tests.world import LOOPYD, World, finish


def run(*command, cwd, **variables):
    env = (
        os.environ | {"TMPDIR": str(cwd), "PIP_COMPILE": "0"} | variables
    )  # Compiling is half of an install.
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert done.returncode == 0, done.stderr
    return done


@pytest.fixture
def clone(tmp_path):
    """The files that git would give, as they are in the work tree."""
    folder = tmp_path / "a clone"
    for name in ("bin", "evolve", "migrations", "web"):
        shutil.copytree(PROJECT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(PROJECT / name, folder)
    return folder


def test_the_demo_walks_through_the_main_job_and_leaves_the_users_state_root_alone(tmp_path):
    shown = run(LOOPYD, "demo", cwd=tmp_path, LOOPY_OPERATOR_HOME=str(tmp_path / "mine")).stdout
    for part in (
        "gates=none",
        "NEEDS 4 WAIVERS",
        "gates=candidate-invalid",
        "activated '",
        "rolled back '",
        "$ sqlite3",
    ):
        assert part in shown
    assert not (tmp_path / "mine").exists()
    root = re.search(r"export LOOPY_OPERATOR_HOME=(.+)", shown)[1]
    assert run(LOOPYD, "audit", "verify", cwd=tmp_path, LOOPY_OPERATOR_HOME=root).stdout.startswith("ok")


def test_on_a_terminal_the_demo_ends_by_serving_its_state_root(tmp_path):
    world, (screen, tty) = World(tmp_path), os.openpty()
    world.env["TMPDIR"] = str(tmp_path)
    demo = world.start("demo", stdout=tty)
    os.close(tty)
    with open(screen, errors="replace") as lines:
        assert any(re.search(r"http://127\.0\.0\.1:\d+/\?token=", line) for line in lines)
        demo.send_signal(signal.SIGTERM)
        assert finish(demo).status == 0


def test_a_fresh_clone_sets_itself_up_through_a_symlink_and_keeps_the_noise_off_stdout(clone, tmp_path):
    (tmp_path / "loopyd").symlink_to(clone / "bin" / "loopyd")
    (tmp_path / "evolve.py").write_text("raise SystemExit('imported from the working directory')")
    first, second = (run("./loopyd", "--version", cwd=tmp_path) for _ in range(2))
    assert re.fullmatch(r"loopyd [\d.]+\n", first.stdout)
    assert ("setting up" in first.stderr, second.stderr) == (True, "")

    project, offline = clone / "pyproject.toml", {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(tmp_path)}
    project.touch()
    assert run("./loopyd", "--version", cwd=tmp_path, **offline).stderr == ""
    project.write_text(project.read_text().replace("dependencies = [", 'dependencies = ["absent",', 1))
    assert "could not update" in run("./loopyd", "--version", cwd=tmp_path, **offline).stderr


def test_a_python_that_was_named_and_will_not_do_is_not_passed_over(clone):
    env = os.environ | {"LOOPYD_PYTHON": "/bin/false"}
    done = subprocess.run([clone / "bin" / "loopyd", "list"], env=env, capture_output=True, text=True)
    assert (done.returncode, "needs Python 3.11" in done.stderr) == (2, True)


def test_a_package_installed_from_git_runs_the_demo_outside_the_checkout(clone, tmp_path):
    git = (require("git"), "-c", "user.name=test", "-c", "user.email=test@example.com")
    for words in (("init",), ("add", "."), ("commit", "-m", "all")):
        run(*git, *words, cwd=clone)
    run(sys.executable, "-m", "venv", "venv", cwd=tmp_path)
    run("venv/bin/pip", "install", f"git+{clone.as_uri()}", cwd=tmp_path)
    shutil.rmtree(clone)
    assert "rolled back 'green-build'" in run("venv/bin/loopyd", "demo", cwd=tmp_path).stdout
    without_the_extra = subprocess.run([tmp_path / "venv/bin/loopyd", "mcp"], capture_output=True, text=True)
    assert (without_the_extra.returncode, "pip install '.[mcp]'" in without_the_extra.stderr) == (2, True)
    assert list(tmp_path.glob("venv/lib/*/site-packages/evolve/web/index.html"))
