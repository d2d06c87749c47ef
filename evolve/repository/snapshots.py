"""The files of a commit, of the index or of the working tree, behind one interface."""

import os
import posixpath
import stat

from msgspec import Struct

from evolve.repository.git import ReadBlob, Repository
from evolve.spec.limits import MAX_SPEC_BYTES

MAX_LINKS = 40
"""In one path, as in Linux. It ends a cycle of links."""


class TreeEntry(Struct, frozen=True):
    mode: int
    object_id: str | None = None
    """None for a file whose bytes are only on disk."""


class Snapshot:
    """Paths start at the top of the repository."""

    def __init__(self, top: str, entries: dict[str, TreeEntry], read_blob: ReadBlob) -> None:
        self.entries = {
            path: entry
            for path, entry in entries.items()
            if stat.S_ISREG(entry.mode) or stat.S_ISLNK(entry.mode)  # and so no submodule
        }
        self._top, self._read_blob = top, read_blob

    def resolve(self, path: str) -> str | None:
        """The listed file that the path leads to. A link cannot show a file outside the repository."""
        if path not in self.entries:
            return None
        resolved, ahead, links = "", path.split("/"), 0
        while ahead and links <= MAX_LINKS:
            step = posixpath.normpath(posixpath.join(resolved, ahead.pop(0)))
            if (entry := self.entries.get(step)) and stat.S_ISLNK(entry.mode):
                if posixpath.isabs(target := self._target(step)):
                    return None
                ahead[:0] = target.split("/")
                links += 1
            else:
                resolved = step
        return resolved if resolved in self.entries and links <= MAX_LINKS else None

    def read(self, path: str) -> bytes:
        if object_id := self.entries[path].object_id:
            return self._read_blob(object_id)
        with open(f"{self._top}/{path}", "rb") as file:
            return file.read(MAX_SPEC_BYTES + 1)

    def _target(self, link: str) -> str:
        object_id = self.entries[link].object_id
        return os.fsdecode(self._read_blob(object_id)) if object_id else os.readlink(f"{self._top}/{link}")


def of_commit(repository: Repository, commit: str | None, read_blob: ReadBlob) -> Snapshot:
    entries = {}
    for record in repository.records("ls-tree", "-r", "-z", commit) if commit else ():
        fields, path = record.split("\t", 1)
        mode, _kind, object_id = fields.split()
        entries[path] = TreeEntry(int(mode, 8), object_id)
    return Snapshot(repository.top, entries, read_blob)


def of_work(repository: Repository, read_blob: ReadBlob, *, staged: bool) -> Snapshot:
    """The index and, unless `staged`, what was edited, added or deleted since. Ignored files do not count.

    A file that git holds unchanged is read from git, so neither a sparse checkout nor `autocrlf` alters it.
    """
    entries, on_disk = {}, []
    for record in repository.records("ls-files", "-z", "--stage"):
        fields, path = record.split("\t", 1)
        mode, object_id, stage = fields.split()
        entries[path] = TreeEntry(int(mode, 8), object_id)
        if stage != "0":  # The index holds only the sides of a conflict.
            on_disk.append(path)
    if not staged:
        on_disk += repository.records("ls-files", "-z", "--modified", "--others", "--exclude-standard")
    for path in on_disk:
        try:
            entries[path] = TreeEntry(os.lstat(f"{repository.top}/{path}").st_mode)
        except (FileNotFoundError, NotADirectoryError):
            entries.pop(path, None)
    return Snapshot(repository.top, entries, read_blob)
