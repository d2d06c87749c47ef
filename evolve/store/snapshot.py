"""Owner-only copies of the database and of the files beside it."""

import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path

from evolve.disk import make_folder, read_file, remove_file, sync, temporary_for, write_file
from evolve.store.files import Files
from evolve.store.flushing import flush


def copy_database(connection: sqlite3.Connection, target: Path) -> None:
    """As that connection sees it."""
    temporary = temporary_for(target)
    try:
        write_file(temporary, b"", durable=False)  # SQLite would make it 0644.
        with closing(sqlite3.connect(temporary)) as copy:
            copy.execute("PRAGMA synchronous = OFF")
            connection.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")  # So that it opens on read-only storage too.
        sync(temporary)
        temporary.replace(target)
    finally:
        remove_file(temporary)
    sync(target.parent)


class FileCopier:
    """Names are relative to both folders. A file that has gone meanwhile is passed over."""

    def __init__(self, source: Path, target: Path) -> None:
        self.source, self.target = source, target
        self.copied: set[str] = set()
        self._folders = {""}

    def copy_trees(self, folders: Iterable[str], progress: Callable[[int, int], None]) -> None:
        names = [name for folder in folders for name in self._files_under(folder, depth=3)]
        for done, name in enumerate(names):
            self.copy(name)
            progress(done, len(names))

    def copy(self, name: str) -> None:
        if (content := read_file(f"{self.source}/{name}")) is None:
            return
        if (folder := name.rpartition("/")[0]) not in self._folders:
            make_folder(self.target / folder, durable=False)
            self._folders.add(folder)
        path = self.target / name
        if name in self.copied:
            path.unlink()
        write_file(path, content, durable=False)
        self.copied.add(name)

    def remove(self, names: tuple[str, ...]) -> None:
        Files(self.target).remove(tuple(self.copied.intersection(names)))
        self.copied.difference_update(names)
        self._folders = {""}

    def sync(self) -> None:
        names = (name.split("/") for name in self.copied)
        folders = {"/".join(parts[:end]) for parts in names for end in range(len(parts))}
        flush(self.target, self.copied | folders)

    def _files_under(self, folder: str, depth: int) -> Iterator[str]:
        with suppress(FileNotFoundError), os.scandir(f"{self.source}/{folder}") as entries:
            for entry in entries:
                if entry.is_file() and not entry.name.startswith("."):
                    yield f"{folder}/{entry.name}"
                elif depth > 1 and entry.is_dir():
                    yield from self._files_under(f"{folder}/{entry.name}", depth - 1)
