"""Brings an older database up to date on demand. The first command that writes would do the same."""

from contextlib import closing

from evolve.lifecycle.values import Caller
from evolve.service.home import Home
from evolve.service.records import Record
from evolve.store.schema import outstanding_migrations


class Migration(Record, frozen=True):
    applied: tuple[str, ...]
    backup: str | None = None


def migrate(home: Home, caller: Caller) -> Migration:
    database = home.database
    if not database.exists():
        database.require_no_history()
        return Migration(())
    with database.locked(), closing(database.connect("rw")) as connection:
        if not outstanding_migrations(connection, database.path):
            return Migration(())
        from evolve.store.migrate import upgrade

        applied, backup = upgrade(connection, database.path, caller)
    return Migration(applied, str(backup))
