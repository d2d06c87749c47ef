"""Creates the database and brings an older one up to date. Callers hold the write lock."""

import sqlite3
import time
from contextlib import closing
from pathlib import Path

import sqlite_utils

from evolve.disk import make_folder, remove_file, sync, temporary_for, write_file
from evolve.lifecycle import events as ev
from evolve.lifecycle.values import Caller
from evolve.store.schema import migration_names, migration_script, outstanding_migrations
from evolve.store.snapshot import copy_database
from evolve.store.stream import Stream


def create(path: Path) -> None:
    """Builds it aside, so that no reader and no crash ever finds half a schema."""
    temporary = temporary_for(path)
    remove_file(temporary)
    write_file(temporary, b"", durable=False)  # SQLite would make it 0644; its side files copy this mode.
    with closing(sqlite3.connect(temporary, isolation_level=None)) as connection:
        connection.execute("PRAGMA journal_mode = OFF")
        connection.execute("PRAGMA synchronous = OFF")
        _apply(connection)
        connection.execute("PRAGMA journal_mode = WAL")
    sync(temporary)
    temporary.replace(path)
    sync(path.parent)


def upgrade(connection: sqlite3.Connection, path: Path, caller: Caller) -> tuple[tuple[str, ...], Path]:
    """Backs it up, then migrates and says so in one transaction. Returns the migrations and the backup."""
    outstanding, at = tuple(outstanding_migrations(connection, path)), time.time_ns() // 1_000_000
    backup = path.parent / "backups" / f"audit-{at}.db"
    make_folder(backup.parent)
    copy_database(connection, backup)
    try:
        with (stream := Stream(connection)).transaction():
            _apply(connection)
            stream.append(None, caller, at, [ev.NewEvent(ev.Migrated(outstanding))])
    except sqlite3.Error:
        if outstanding_migrations(connection, path):  # Or each try by cron would leave one more copy.
            remove_file(backup)
        raise
    return outstanding, backup


def _apply(connection: sqlite3.Connection) -> None:
    migrations = sqlite_utils.Migrations("loopyd")
    for name in migration_names():
        _register(migrations, name)
    migrations.apply(sqlite_utils.Database(connection, execute_plugins=False))


def _register(migrations: sqlite_utils.Migrations, name: str) -> None:
    @migrations(name=name)
    def run_script(database: sqlite_utils.Database) -> None:
        database.executescript(migration_script(name))
