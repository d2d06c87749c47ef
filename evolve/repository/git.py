"""Asks the `git` program. The number of processes does not depend on the number of files."""

import os
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from subprocess import PIPE

from evolve.errors import BadInput, NotFound, Unavailable
from evolve.spec.limits import MAX_SPEC_BYTES
from evolve.wording import as_unicode

ReadBlob = Callable[[str], bytes]


class Repository:
    """The one around the working directory."""

    def __init__(self) -> None:
        found = _git(".", "rev-parse", "--show-toplevel")
        if found.returncode:
            raise BadInput(
                "no-repository",
                "`--base` needs the working tree of a git repository",
                hint="run it in one, or name two files",
                details=_complaint(found),
            )
        self.top = os.fsdecode(found.stdout.removesuffix(b"\n"))

    def merge_base(self, ref: str) -> str | None:
        """None stands for `HEAD` before the first commit."""
        commit = self._answer("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
        if commit is None and ref == "HEAD":
            return None
        if commit and (base := self._answer("merge-base", commit, "HEAD")):
            return base
        if self._answer("rev-parse", "--is-shallow-repository") == "true":
            hint = "this clone is shallow: fetch all of it (`fetch-depth: 0` in GitHub Actions)"
        else:
            hint = "name a branch, a tag or a commit of this history, and `git fetch` if it is a remote's"
        if commit:
            raise NotFound("no-merge-base", f"`{ref}` and HEAD have no commit in common", hint=hint)
        raise NotFound("unknown-ref", f"git knows no commit called `{ref}`", hint=hint)

    def records(self, *words: str) -> list[str]:
        """Of a listing with `-z`, which leaves odd file names unquoted."""
        done = _git(self.top, *words)
        if done.returncode:
            raise Unavailable("git", f"`git {words[0]}` failed", details=_complaint(done))
        return os.fsdecode(done.stdout).split("\0")[:-1]

    @contextmanager
    def blobs(self) -> Iterator[ReadBlob]:
        """Reads by object id, and keeps one byte past a spec's limit: enough to refuse the file."""

        def read(object_id: str) -> bytes:
            assert git.stdin and git.stdout
            os.write(git.stdin.fileno(), f"{object_id}\n".encode())
            header = git.stdout.readline().split()
            if header[1:2] != [b"blob"]:
                hint = "fetch it, or see `git fsck`"
                raise Unavailable("git", f"git cannot read the object `{object_id}`", hint=hint)
            size = int(header[2])
            content = git.stdout.read(min(size, MAX_SPEC_BYTES + 1))
            for left in range(size + len(b"\n") - len(content), 0, -MAX_SPEC_BYTES):
                git.stdout.read(min(left, MAX_SPEC_BYTES))
            return content

        with subprocess.Popen(["git", "cat-file", "--batch"], cwd=self.top, stdin=PIPE, stdout=PIPE) as git:
            yield read

    def _answer(self, *words: str) -> str | None:
        done = _git(self.top, *words)
        return None if done.returncode else done.stdout.decode().strip()


def _git(folder: str, *words: str) -> subprocess.CompletedProcess[bytes]:
    try:
        return subprocess.run(["git", *words], cwd=folder, stdin=subprocess.DEVNULL, capture_output=True)
    except FileNotFoundError:
        raise Unavailable("no-git", "`--base` needs git", hint="install it, and put it on PATH") from None


def _complaint(done: subprocess.CompletedProcess[bytes]) -> list[str]:
    return as_unicode(os.fsdecode(done.stderr)).splitlines()
