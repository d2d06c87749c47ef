"""Brings an older database up to date, after copying it."""

from contextlib import closing

from evolve.disk import make_folder
from evolve.lifecycle import events as ev
from evolve.lifecycle.values import Caller
from evolve.service.audit.backup import copy_database
from evolve.service.home import Home, now
from evolve.service.records import Record
from evolve.store.stream import Stream


class Migration(Record, frozen=True):
    applied: tuple[str, ...]
    backup: str | None = None


def migrate(home: Home, caller: Caller) -> Migration:
    from evolve.store.migrate import apply_migrations

    if not home.database.exists():
        return Migration(())
    with home.database.locked(), closing(home.database.connect("rw")) as connection:
        outstanding = tuple(home.database.outstanding_migrations(connection))
        if not outstanding:
            return Migration(())
        copy = home.root / "backups" / f"audit-{now()}.db"
        make_folder(copy.parent)
        copy_database(connection, copy)
        with (stream := Stream(connection)).transaction():
            apply_migrations(connection)
            stream.append(None, caller, now(), [ev.NewEvent(ev.Migrated(outstanding))])
    return Migration(outstanding, str(copy))
