"""The one lock around every write and checkpoint."""

import fcntl
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from fasteners import InterProcessLock

from evolve.disk import make_folder, read_file
from evolve.errors import Unavailable

WAIT_SECONDS = 15
TRY_SECONDS = 0.25

# File locks do not exclude threads, and closing any descriptor of the file releases them.
_threads = threading.Lock()


@contextmanager
def write_lock(root: Path, meanwhile: Callable[[], None]) -> Iterator[None]:
    """`meanwhile` is called as it waits, and may raise to end that."""
    path = root / "audit.lock"
    if not _acquired(_threads.acquire, meanwhile):
        raise _busy(path, f"pid {os.getpid()} (another request to this server)")
    try:
        make_folder(root)
        if not path.exists():
            path.touch(mode=0o600)
            path.chmod(0o600)
        lock = InterProcessLock(path)
        try:
            if not _acquired(partial(lock.acquire, delay=0.002, max_delay=0.02), meanwhile):
                raise _busy(path, f"pid {(read_file(path) or b'unknown').decode(errors='replace').strip()}")
        except Unavailable:
            lock.lockfile.close()
            raise
        try:
            _sign(lock.lockfile.fileno())
            yield
        finally:
            lock.release()
    finally:
        _threads.release()


def _acquired(acquire: Callable[..., bool], meanwhile: Callable[[], None]) -> bool:
    for _ in range(max(1, round(WAIT_SECONDS / TRY_SECONDS))):
        if acquire(timeout=TRY_SECONDS):
            return True
        meanwhile()
    return False


def _sign(descriptor: int) -> None:
    """Overwrites the last holder's pid. Truncating the file would make some file systems flush it."""
    fcntl.fcntl(descriptor, fcntl.F_SETFL, 0)  # fasteners opens it for appending.
    os.pwrite(descriptor, b"%-10d\n" % os.getpid(), 0)


def _busy(path: Path, holder: str) -> Unavailable:
    return Unavailable(
        "busy",
        f"waited {WAIT_SECONDS} s for `{path}`, which {holder} holds",
        hint="try again when that process has finished",
    )
