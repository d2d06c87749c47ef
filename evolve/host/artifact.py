"""The folder that Loopy compiles a spec into. Only its compiler writes the output."""

import os
import stat
from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec import Struct

from evolve.disk import Access, read_file, remove_file, replace_file, sync, temporary_for
from evolve.errors import Refused
from evolve.hashing import digest, short
from evolve.host import documents

SOURCE = "loop.source.yaml"
REPLACED = ".replaced-"
TARGETS = ("standalone", "babysitter", "claude-code", "claude-native", "n8n")
MAX_SOURCE_BYTES = 16 << 20
"""Far above a spec's limit, so that an oversized hand edit can still be seen, kept and restored."""


class Manifest(Struct):
    """`loop.lock`."""

    loop_id: str | None = None
    target: str | None = None
    loopspec_version: str | None = None
    factory_version: str | None = None
    caps: Any = None

    @property
    def is_compiled(self) -> bool:
        """All five compilers write `loopspec_version`, and only two of them `factory_version`."""
        return bool(self.loopspec_version or self.factory_version)


class Artifact:
    def __init__(self, path: str) -> None:
        self.path = path

    def manifest(self) -> Manifest:
        return documents.load(Path(self.path, "loop.lock"), Manifest) or Manifest()

    def siblings(self) -> list["Artifact"]:
        """The same loop for other targets, as `loopc compile --target all` lays them out."""
        parent, name = os.path.split(self.path)
        if name not in TARGETS or (loop_id := self._loop_id()) is None:
            return []
        others = (Artifact(f"{parent}/{target}") for target in TARGETS if target != name)
        return [other for other in others if other._loop_id() == loop_id]

    def _loop_id(self) -> str | None:
        with suppress(OSError, Refused):
            return self.manifest().loop_id
        return None

    def has_host_schedule(self) -> bool:
        return any(Path(self.path, "schedule").glob("*"))

    def read_source(self) -> bytes | None:
        return read_file(f"{self.path}/{SOURCE}", MAX_SOURCE_BYTES)

    def write_source(self, content: bytes | None) -> None:
        """Keeps the file's mode and owner, and any symlink to it. None removes it."""
        real = self._real_source()
        if content is None:
            remove_file(real)
        else:
            replace_file(real, content, _access_to(real))

    def keep_source(self, content: bytes | None) -> None:
        """Beside the source, before that is overwritten."""
        if content is not None:
            keep_beside(Path(self.path, SOURCE), content)

    def clean_up(self) -> None:
        """After a crash: removes the temporary file, and makes whichever source is there durable."""
        real = self._real_source()
        if real.parent.is_dir():
            remove_file(temporary_for(real))
            sync(real.parent)

    def _real_source(self) -> Path:
        return Path(os.path.realpath(f"{self.path}/{SOURCE}"))


def keep_beside(file: Path, content: bytes) -> Path:
    copy = file.with_name(f"{file.name}{REPLACED}{short(digest(content))}")
    replace_file(copy, content, _access_to(file))
    return copy


def _access_to(source: Path) -> Access:
    """A source that was deleted comes back readable by whoever can read its folder."""
    if not source.exists():
        return Access(stat.S_IMODE(source.parent.stat().st_mode) & 0o644)
    status = source.stat()
    return Access(stat.S_IMODE(status.st_mode), (status.st_uid, status.st_gid))
