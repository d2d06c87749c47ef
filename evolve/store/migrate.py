"""Creates the database and brings an older one up to date. Callers hold the write lock."""

import sqlite3
from contextlib import closing
from pathlib import Path

import sqlite_utils

from evolve.disk import remove_file, sync, temporary_for, write_file
from evolve.store.schema import migration_names, migration_script


def create(path: Path) -> None:
    """Builds it aside, so that no reader and no crash ever finds half a schema."""
    temporary = temporary_for(path)
    remove_file(temporary)
    write_file(temporary, b"", durable=False)  # SQLite would make it 0644; its side files copy this mode.
    with closing(sqlite3.connect(temporary, isolation_level=None)) as connection:
        connection.execute("PRAGMA journal_mode = OFF")
        connection.execute("PRAGMA synchronous = OFF")
        apply_migrations(connection)
        connection.execute("PRAGMA journal_mode = WAL")
    sync(temporary)
    temporary.replace(path)
    sync(path.parent)


def apply_migrations(connection: sqlite3.Connection) -> None:
    migrations = sqlite_utils.Migrations("loopyd")
    for name in migration_names():
        _register(migrations, name)
    migrations.apply(sqlite_utils.Database(connection, execute_plugins=False))


def _register(migrations: sqlite_utils.Migrations, name: str) -> None:
    @migrations(name=name)
    def run_script(database: sqlite_utils.Database) -> None:
        database.executescript(migration_script(name))
