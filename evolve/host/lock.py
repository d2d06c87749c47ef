"""`registry.lock`, which Loopy and we both take to write `registry.json` or `scheduler.json`.

Loopy's daemon does not wait for this lock: it dies when it meets a live holder. So the new file is written
and synced first, and the lock covers only a comparison and a rename.
"""

import os
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from evolve.disk import read_file, remove_file, sync, temporary_for, write_file
from evolve.errors import Unavailable
from evolve.host import documents
from evolve.host.processes import lock_holder

WAIT_SECONDS = 10
BACK_OFF_SECONDS = 0.05
"""Loopy takes the lock several times in a row, so the instant after it lets go is the worst one."""
ABANDONED_SECONDS = 60
"""Loopy creates the lock empty and then writes its pid. Only one that died in between takes this long."""


class RegistryLock:
    """Everything here needs the store's write lock, which keeps our own threads and processes apart."""

    def __init__(self, root: Path) -> None:
        self.path = root / "registry.lock"

    def edit(self, path: Path, change: Callable[[dict[str, Any]], None]) -> None:
        """Applies `change` to the file's latest contents. If it changes nothing, no lock is taken."""
        deadline = time.monotonic() + WAIT_SECONDS
        while True:
            before = read_file(path, documents.MAX_BYTES)
            document = documents.for_edit(path, before)
            unchanged = documents.encode(document)
            change(document)
            if (content := documents.encode(document)) == unchanged:
                return
            if self._swap(path, before, content):
                sync(path.parent)
                return
            self._back_off(deadline)
            self.await_free(deadline)

    def await_free(self, deadline: float | None = None, meanwhile: Callable[[], None] = lambda: None) -> None:
        """`meanwhile` may raise, to end the wait."""
        deadline = deadline or time.monotonic() + WAIT_SECONDS
        while self._holder():
            meanwhile()
            self._back_off(deadline)

    def sweep(self, *files: Path) -> None:
        """Removes what a writer that died may have left."""
        for path in (self.path, *files):
            remove_file(temporary_for(path))
        self._holder()

    def _swap(self, path: Path, before: bytes | None, content: bytes) -> bool:
        """False if the lock is taken, or the file is no longer `before`."""
        new, ours = temporary_for(path), temporary_for(self.path)
        with ExitStack() as afterwards:
            for temporary in (new, ours):
                remove_file(temporary)
                afterwards.callback(_discard, temporary)
            write_file(new, content)
            write_file(ours, b"%d\n" % os.getpid(), durable=False)
            # Freeing the old file is the slow half of a rename. While it is open, that is put off.
            old = None if before is None else afterwards.enter_context(open(path, "rb", buffering=0))
            if old and old.read() != before:
                return False
            lock, target, source = str(self.path), str(path), str(new)
            opened = old and os.fstat(old.fileno()).st_ino
            try:
                os.link(ours, lock)  # Linked into place, so that it is never seen empty.
            except FileExistsError:
                return False
            try:
                if _inode(target) != opened:  # Every writer replaces the file whole.
                    return False
                os.replace(source, target)
                return True
            finally:
                _discard(lock)

    def _holder(self) -> str | None:
        """Who else holds the lock. One that nobody holds is removed."""
        try:
            seen = self.path.stat()
        except FileNotFoundError:
            return None
        if not seen.st_size and time.time() - seen.st_mtime < ABANDONED_SECONDS:
            return "a process that has not yet written its pid"
        if (pid := lock_holder(self.path)) not in (None, os.getpid()):
            return f"pid {pid}"
        with suppress(FileNotFoundError):
            if self.path.stat().st_ctime_ns == seen.st_ctime_ns:  # Loopy may have replaced it meanwhile.
                self.path.unlink()
        return None

    def _back_off(self, deadline: float) -> None:
        if time.monotonic() > deadline:
            raise Unavailable(
                "busy",
                f"waited {WAIT_SECONDS} s for `{self.path}`, which {self._holder() or 'Loopy'} holds",
                hint="try again when that process has finished; if it is not Loopy's, delete that file",
            )
        time.sleep(BACK_OFF_SECONDS)


def _inode(path: str) -> int | None:
    try:
        return os.stat(path).st_ino
    except FileNotFoundError:
        return None


def _discard(path: Path | str) -> None:
    with suppress(OSError):  # The next writer sweeps up.
        os.unlink(path)
