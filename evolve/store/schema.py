"""The schema, as `migrations/` defines it."""

import os
import sqlite3
from functools import cache

from evolve.assets import asset_folder


@cache
def migration_names() -> tuple[str, ...]:
    names = os.listdir(asset_folder("migrations"))
    return tuple(sorted(name.removesuffix(".sql") for name in names if name.endswith(".sql")))


def migration_script(name: str) -> str:
    return (asset_folder("migrations") / f"{name}.sql").read_text(encoding="utf-8")


def blank_database() -> sqlite3.Connection:
    connection = sqlite3.connect(":memory:")
    for name in migration_names():
        connection.executescript(migration_script(name))
    return connection
