import os

import pytest

from tests.repository.repo import Repo, spec
from tests.tools import require


@pytest.fixture
def repo(empty, monkeypatch):
    """The loops `a` and `b` are on `main`, and the branch `work` is checked out."""
    require("git")
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    (empty.folder / "gitconfig").write_text("[user]\nname = Test\nemail = test@example.com\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(empty.folder / "gitconfig"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    repo = Repo(empty, empty.folder / "repo")
    for loop in "ab":
        repo.write(f"loops/{loop}.yaml", spec(loop))
    repo.git("init", "-qb", "work")
    repo.land()
    monkeypatch.chdir(repo.folder)
    return repo
