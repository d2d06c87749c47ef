"""Copies the database, as one connection sees it, to a file."""

import sqlite3
from contextlib import closing
from pathlib import Path

from evolve.disk import remove_file, sync, temporary_for, write_file


def copy_database(connection: sqlite3.Connection, target: Path) -> None:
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
