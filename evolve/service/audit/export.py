"""The audit views, and pages of the audit log, as CSV."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime

from evolve.errors import BadInput
from evolve.service.audit.spreadsheet import csv_lines
from evolve.service.home import Home
from evolve.service.queries.timeline import Moment, require_loop
from evolve.wording import listed

HEADER = (
    "seq",
    "time",
    "loop",
    "candidate",
    "type",
    "actor",
    "os_user",
    "surface",
    "reason",
    "waivers",
    "detail",
)


def view_as_csv(home: Home, name: str, loop: str | None = None) -> Iterator[str]:
    """Any view in the database, an auditor's own too."""
    import sqlite_utils

    with home.database.reading() as stream:
        database = sqlite_utils.Database(stream.connection, execute_plugins=False)
        if name not in database.view_names():
            hint = f"choose from {listed(sorted(database.view_names()))}"
            raise BadInput("unknown-view", f"there is no view `{name[:64]}`", hint=hint)
        view = database.view(name)
        columns = [column.name for column in view.columns]
        if loop is not None and "loop" not in columns:
            raise BadInput("no-loop-column", f"`{name}` is not about loops", hint="leave out --loop")
        if loop is not None:
            require_loop(home, stream, loop)
        rows = view.rows_where(
            None if loop is None else "loop = :loop",
            {"loop": loop},
            order_by="seq" if "seq" in columns else None,
        )
        yield from csv_lines([columns])
        yield from csv_lines(row.values() for row in rows)


def moments_as_csv(moments: Iterable[Moment]) -> str:
    return "".join(csv_lines([HEADER, *map(_row, moments)]))


def _row(each: Moment) -> tuple[object, ...]:
    time = f"{datetime.fromtimestamp(each.at / 1000, UTC):%Y-%m-%d %H:%M:%S.%f}"[:-3]
    what = (each.seq, time, each.loop_id, each.candidate, each.type)
    return (*what, each.actor, each.os_user, each.surface, each.reason, ",".join(each.waivers), each.detail)
