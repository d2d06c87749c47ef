"""Makes many files or folders durable at once."""

import os
import sys
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING

from evolve.disk import sync

if TYPE_CHECKING:
    from concurrent.futures import Executor

FEW = 50


def flush(root: Path, names: Collection[str], threads: "Executor | None" = None) -> None:
    """Each `fsync` waits for the disk, so past a few it is quicker to flush the whole file system once."""
    if len(names) > FEW and sys.platform == "linux":
        _sync_file_system(root)
    elif threads:
        list(threads.map(sync, [root / name for name in names]))
    else:
        for name in names:
            sync(root / name)


def _sync_file_system(folder: Path) -> None:
    """Python has no `syncfs`, and `os.sync` would wait for every other disk too."""
    import ctypes

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        if ctypes.CDLL(None, use_errno=True).syncfs(descriptor):
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()), str(folder))
    finally:
        os.close(descriptor)
