"""Files that a redaction removes after it has let go of the write lock.

Ten thousand candidates can share one base, and unlinking their copies takes seconds, for which no rollback
should wait. So they are listed under `removing/`, and the list is `flock`ed while its maker works through it.
A list that nobody holds was left by a crash, and the next writer finishes it.

Only a candidate's files may be listed: no later write makes one of those names again.
"""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from evolve.disk import make_folder, read_file, remove_file, replace_file
from evolve.store.files import Files

FOLDER = "removing"


@contextmanager
def removed_afterwards(files: Files, seq: int, names: tuple[str, ...]) -> Iterator[None]:
    """Enter it under the write lock, once event `seq` has named the files, and leave it outside."""
    path = files.root / FOLDER / f"{seq}.json"
    make_folder(path.parent)
    replace_file(path, msgspec.json.encode(names))
    with path.open("rb") as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        yield
        _finish(files, path)


def finish_abandoned(files: Files) -> None:
    """Needs the write lock."""
    for path in _lists(files):
        # Its maker is still at work, or has just finished.
        with suppress(BlockingIOError, FileNotFoundError), path.open("rb") as held:
            fcntl.flock(held, fcntl.LOCK_EX | fcntl.LOCK_NB)
            _finish(files, path)


def still_to_go(files: Files) -> tuple[str, ...]:
    return tuple(name for path in _lists(files) for name in _names(path))


def _finish(files: Files, path: Path) -> None:
    files.remove(_names(path))
    remove_file(path)


def _lists(files: Files) -> list[Path]:
    folder = f"{files.root}/{FOLDER}"
    names = os.listdir(folder) if os.path.isdir(folder) else []
    return [Path(folder, name) for name in names if name.endswith(".json")]


def _names(path: Path) -> tuple[str, ...]:
    return msgspec.json.decode(read_file(path) or b"[]", type=tuple[str, ...])
