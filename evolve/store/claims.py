"""The files under `claims/<loop>/`, which keep runs and changes of one loop apart.

Both locks are `flock`s. The kernel holds one until the last process that has its descriptor ends, so a claim
that a command inherits lasts exactly as long as that command and its workers, however loopyd itself ends.
"""

import fcntl
import os
import time
from contextlib import suppress
from pathlib import Path

import msgspec

from evolve.disk import make_folder, remove_file

DESCRIPTOR = 14
"""Shell scripts reuse the numbers up to 9, which would close the claim. Node keeps those up to 15 from its
own children, so a daemon that a step of the loop leaves behind does not hold it."""
UNREPORTED = "unreported-"
REBUILD = "rebuild"
"""The run id of a rebuild's claim."""


class Claimant(msgspec.Struct, frozen=True):
    run_id: str = ""
    pid: int = 0
    descriptor: int = 0


class Claims:
    def __init__(self, root: Path, loop: str) -> None:
        self.folder = root / "claims" / loop
        self.file = self.folder / "claim"

    def try_lock(self) -> int | None:
        """The loop's lock, held while something is decided. Closing the descriptor releases it."""
        descriptor = self._create(self.folder / "lock")
        if _try(descriptor, fcntl.LOCK_EX):
            return descriptor
        os.close(descriptor)
        return None

    def claim(self, run_id: str) -> int:
        """The claim, held during a run or a rebuild. Needs the loop's lock, and no claimant."""
        opened = self._create(self.file)
        descriptor = fcntl.fcntl(opened, fcntl.F_DUPFD_CLOEXEC, DESCRIPTOR)
        os.close(opened)
        os.ftruncate(descriptor, 0)
        os.write(descriptor, msgspec.json.encode(Claimant(run_id, os.getpid(), descriptor)))
        while not _try(descriptor, fcntl.LOCK_EX):  # Only a `claimant` call can be in the way.
            time.sleep(0.001)
        return descriptor

    def claimant(self) -> Claimant | None:
        try:
            file = open(self.file, "rb")  # noqa: SIM115
        except (FileNotFoundError, NotADirectoryError):
            return None
        with file:
            if _try(file.fileno(), fcntl.LOCK_SH):
                return None
            with suppress(msgspec.DecodeError):
                return msgspec.json.decode(file.read(4096), type=Claimant)
            return Claimant()

    def unreported(self) -> int | None:
        """The number of an intent that took effect, until whoever asked for it has heard that all is done."""
        return max((int(name.removeprefix(UNREPORTED)) for name in self._marks()), default=None)

    def mark_unreported(self, seq: int) -> None:
        self.mark_reported(seq)
        os.close(self._create(self.folder / f"{UNREPORTED}{seq}"))

    def mark_reported(self, up_to: int) -> None:
        for name in self._marks():
            if int(name.removeprefix(UNREPORTED)) <= up_to:
                remove_file(self.folder / name)

    def _marks(self) -> list[str]:
        names = os.listdir(self.folder) if self.folder.is_dir() else []
        return [name for name in names if name.startswith(UNREPORTED) and name[len(UNREPORTED) :].isdecimal()]

    def _create(self, path: Path) -> int:
        make_folder(self.folder, durable=False)
        descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
        os.fchmod(descriptor, 0o600)
        return descriptor


def _try(descriptor: int, kind: int) -> bool:
    try:
        fcntl.flock(descriptor, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
