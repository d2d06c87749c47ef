"""Where Loopy keeps runs. A pass over a directory costs one `stat` for each run, and opens no file."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property

from msgspec import Struct

from evolve.host.artifact import Artifact

RUNS, RETIRED = "runs", "retired"
LOOPC = "loopc/"
LOCK = "lock"
FOLDER = ""
"""In place of a file's name, the run's folder itself."""
DEFAULT_RUN = "default"
"""The one run of compiled output: each firing carries it on."""

Version = tuple[int, int, int, int]
"""A file's ctime, mtime, size and inode. Nothing changes a file and keeps its ctime."""
ABSENT: Version = (0, 0, 0, 0)


class Times(Struct, frozen=True):
    """The ctime and the mtime for each run, in the order of its `names`. 0 where there is no such file."""

    changed: list[int]
    written: list[int]


class RunDirectory:
    """A folder of run folders. `prefix` keeps their ids apart from those of the artifact's own runs."""

    def __init__(self, path: str, prefix: str) -> None:
        self.path = path
        self.prefix = prefix
        self._times: dict[str, Times] = {}

    @cached_property
    def names(self) -> list[str]:
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(self.path) as entries:
            return [entry.name for entry in entries if entry.is_dir()]
        return []

    def having(self, file: str, among: list[str]) -> list[str]:
        """The runs that have that file. Raises OSError where it cannot tell."""
        found = []
        with self._opened() as descriptor:
            for name in among:
                try:
                    os.stat(f"{name}/{file}", dir_fd=descriptor)
                except FileNotFoundError:
                    continue
                except OSError as error:
                    raise OSError(error.errno, error.strerror, f"{self.path}/{name}/{file}") from None
                found.append(name)
        return found

    def times(self, file: str) -> Times:
        """Of that file in each run, as first seen."""
        if file not in self._times:
            changed, written = [], []
            with self._opened() as descriptor:
                for path in self.names if file == FOLDER else (f"{name}/{file}" for name in self.names):
                    try:
                        status = os.stat(path, dir_fd=descriptor)
                    except OSError:
                        changed.append(0)
                        written.append(0)
                    else:
                        changed.append(status.st_ctime_ns)
                        written.append(status.st_mtime_ns)
            self._times[file] = Times(changed, written)
        return self._times[file]

    @contextmanager
    def _opened(self) -> Iterator[int | None]:
        """Relative to a descriptor, the system does not walk the whole path for each run."""
        descriptor = os.open(self.path, os.O_RDONLY) if self.names else None
        try:
            yield descriptor
        finally:
            if descriptor is not None:
                os.close(descriptor)


class RunFolder(Struct, frozen=True):
    directory: RunDirectory
    name: str

    @property
    def id(self) -> str:
        name = self.name if self.name.isascii() else os.fsencode(self.name).decode(errors="backslashreplace")
        return self.directory.prefix + name

    @property
    def folder(self) -> str:
        return f"{self.directory.path}/{self.name}"

    @property
    def original_name(self) -> str:
        """Retiring a run adds an event's number to its name."""
        return self.name.rpartition("-")[0] if self.directory.path.endswith(RETIRED) else self.name

    @property
    def by_loopc(self) -> bool:
        return self.directory.prefix.endswith(LOOPC)


def run_directories(artifact: Artifact, kind: str = RUNS) -> list[RunDirectory]:
    """`loopc run` takes `.loopy` as its working folder, and so writes under `.loopy/.loopy`."""
    owners = [(artifact, ""), *((each, f"{os.path.basename(each.path)}/") for each in artifact.siblings())]
    return [
        RunDirectory(f"{owner.path}/{loopy}/{kind}", owned_by + written_by)
        for owner, owned_by in owners
        for loopy, written_by in ((".loopy", ""), (".loopy/.loopy", LOOPC))
    ]


def version(path: str) -> Version:
    try:
        status = os.stat(path)
    except OSError:
        return ABSENT
    return status.st_ctime_ns, status.st_mtime_ns, status.st_size, status.st_ino
