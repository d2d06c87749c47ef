"""Durable, owner-only files, for the store and the host alike."""

import errno
import os
import stat
from contextlib import suppress
from pathlib import Path

from msgspec import Struct


class Access(Struct, frozen=True):
    mode: int
    owner: tuple[int, int] | None = None


OWNER_ONLY = Access(0o600)


def read_file(path: Path | str, limit: int | None = None) -> bytes | None:
    """The bytes of a regular file, or None if there is none."""
    try:
        # Non-blocking, so that a FIFO left in a file's place is an error and not a hang.
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    except (FileNotFoundError, NotADirectoryError):
        return None
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode):
            raise OSError(errno.EINVAL, "not a regular file", str(path))
        if limit is not None and status.st_size > limit:
            raise OSError(errno.EFBIG, f"larger than {limit:,} bytes", str(path))
        with open(descriptor, "rb", buffering=0, closefd=False) as file:
            return file.readall()
    finally:
        os.close(descriptor)


def make_folder(path: Path, *, durable: bool = True) -> None:
    """Creates the folder and any missing parents, each 0700 whatever the umask."""
    if path.is_dir():
        return
    make_folder(path.parent, durable=durable)
    path.mkdir(mode=0o700, exist_ok=True)
    path.chmod(0o700)
    if durable:
        sync(path.parent)


def write_file(path: Path, content: bytes, access: Access = OWNER_ONLY, *, durable: bool = True) -> None:
    """A new file. Sync its folder to make its name durable too."""
    with open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
        file.write(content)
        file.flush()
        made = os.fstat(file.fileno())
        if access.owner and access.owner != (made.st_uid, made.st_gid):
            try:
                os.fchown(file.fileno(), *access.owner)
            except PermissionError as error:
                uid, gid = access.owner
                why = f"only root or that owner can keep the file's owner ({uid}:{gid})"
                raise PermissionError(error.errno, why, str(path.parent)) from None
        os.fchmod(file.fileno(), access.mode)
        if durable:
            os.fsync(file.fileno())


def replace_file(path: Path, content: bytes, access: Access = OWNER_ONLY) -> None:
    """A reader or a crash finds the old bytes or the new, never a mix. Needs the write lock."""
    temporary = temporary_for(path)
    remove_file(temporary)
    try:
        write_file(temporary, content, access)
        temporary.replace(path)
    except OSError:
        with suppress(OSError):
            remove_file(temporary)
        raise
    sync(path.parent)


def temporary_for(path: Path) -> Path:
    """Writers take turns, so one fixed name serves, and the next writer knows what a crash left."""
    return path.with_name(f".{path.name}.loopyd-draft")


def remove_file(path: Path) -> None:
    if os.path.lexists(path):
        path.unlink(missing_ok=True)


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
