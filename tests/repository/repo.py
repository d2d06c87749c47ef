"""A scratch git repository, and `check --base` as a user calls it there."""

import subprocess

from tests.corpus import base, edited
from tests.world import LOOP

COSTS = ["budget-tokens", "budget-wallclock"]


def spec(loop, *edits):
    return edited(base(LOOP), (f"id: {LOOP}", f"id: {loop}"), *edits)


class Repo:
    def __init__(self, world, folder):
        self.world, self.folder = world, folder

    def git(self, *words):
        return subprocess.check_output(["git", *map(str, words)], cwd=self.folder, text=True).strip()

    def write(self, path, content):
        (file := self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())

    def link(self, path, target):
        (self.folder / path).unlink(missing_ok=True)
        (self.folder / path).symlink_to(target)

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-qm", "work")

    def land(self):
        """Commits, and makes that the base."""
        self.commit()
        self.git("branch", "-f", "main")

    def check(self, *words, ref="main"):
        return self.world.run("check", "--base", ref, *words)

    def found(self, *words, **options):
        """Each loop with what became of it and the gates that are left. The exit status must agree."""
        result = self.check(*words, "--json", **options)
        loops = [(each["loopId"], each["change"], each["remaining"]) for each in result.json["loops"]]
        assert result.status == any(remaining for *_, remaining in loops)
        return loops
