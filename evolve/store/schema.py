"""The schema, as `migrations/` defines it, and how far a database has come with it."""

import os
import sqlite3
from functools import cache
from pathlib import Path

from evolve.assets import asset_folder
from evolve.errors import Unavailable
from evolve.wording import listed


@cache
def migration_names() -> tuple[str, ...]:
    names = os.listdir(asset_folder("migrations"))
    return tuple(sorted(name.removesuffix(".sql") for name in names if name.endswith(".sql")))


def migration_script(name: str) -> str:
    return (asset_folder("migrations") / f"{name}.sql").read_text(encoding="utf-8")


def outstanding_migrations(connection: sqlite3.Connection, path: Path) -> list[str]:
    """Refuses a newer database, which sqlite-utils would not notice."""
    applied = _applied(connection)
    if newer := sorted(applied.difference(migration_names())):
        raise Unavailable(
            "newer-database",
            f"`{path}` is from a newer loopyd: it has the migration {listed(newer)}",
            hint="upgrade loopyd, and start its server again if one is running",
        )
    return [name for name in migration_names() if name not in applied]


def copy_in_memory(source: sqlite3.Connection | None = None) -> sqlite3.Connection:
    """With today's schema. Without a source, it has no events."""
    copy = sqlite3.connect(":memory:", isolation_level=None)
    if source:
        source.backup(copy)
    applied = _applied(copy)
    for name in migration_names():
        if name not in applied:
            copy.executescript(migration_script(name))
    return copy


def _applied(connection: sqlite3.Connection) -> set[str]:
    """Read without sqlite-utils, which takes longer to import than most commands take to run."""
    tracked = connection.execute("SELECT 1 FROM sqlite_master WHERE name = '_sqlite_migrations'").fetchone()
    return (
        {name for (name,) in connection.execute("SELECT name FROM _sqlite_migrations")} if tracked else set()
    )
