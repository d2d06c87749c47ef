"""`audit log`, `verify`, `head`, `backup`, `redact` and `migrate`."""

from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path

from evolve.cli.context import PAGE, acting, report
from evolve.cli.output import Line, complain, progress, say, say_json, say_table, when
from evolve.service.audit import backup as backups
from evolve.service.audit import log as audit_log
from evolve.service.audit import migration
from evolve.service.audit import redact as redaction
from evolve.service.audit import verify as verification
from evolve.service.home import Home
from evolve.service.queries.timeline import Moment
from evolve.wording import counted


def log(arguments: Namespace) -> None:
    home = Home.from_environment()
    paged = not (arguments.json or arguments.limit or arguments.after is not None)
    wanted = audit_log.Filter(
        loop=arguments.loop,
        actor=arguments.actor,
        types=tuple(arguments.type),
        since=arguments.since,
        until=arguments.until,
        after=arguments.after,
        limit=PAGE + 1 if paged else arguments.limit,
    )
    if arguments.json:
        for event in audit_log.shipped(home, wanted):
            say_json(event, indent=0)
        return
    rows: Iterable[Line] = map(_row, audit_log.moments(home, wanted))
    if paged and len(rows := list(rows)) > PAGE:
        complain(f"showing the latest {PAGE} events; --after 0 shows all")
        rows = list(rows)[-PAGE:]
    say_table(("seq", "time (utc)", "loop", "type", "actor", "candidate", "detail"), rows, "No events match.")


def verify(arguments: Namespace) -> int:
    with progress("checking events") as update:
        verified = verification.verify(Home.from_environment(), arguments.head, update)
    if arguments.json:
        say_json(verified)
    elif verified.ok:
        checked = (
            counted(verified.events, "event"),
            counted(verified.files, "file"),
            counted(verified.loops, "loop"),
        )
        say(f"ok: {', '.join(checked)}; head {verified.head}")
    omitted = [f"and {verified.omitted_breaks:,} more"] if verified.omitted_breaks else []
    for message in (*verified.breaks, *omitted, *verified.notices):
        complain(message)
    return 0 if verified.ok else 1


def head(arguments: Namespace) -> None:
    token = verification.head(Home.from_environment())
    report(arguments, {"head": token}, token)


def backup(arguments: Namespace) -> None:
    with progress("copying files") as update:
        made = backups.backup(Home.from_environment(), Path(arguments.dir), update)
    report(
        arguments,
        made,
        f"backed up {counted(made.events, 'event')} and {counted(made.files, 'file')} to {made.path}",
    )


def redact(arguments: Namespace) -> None:
    done = redaction.redact(*acting(arguments), arguments.loop, arguments.candidate, arguments.reason)
    report(arguments, done, f"redacted '{arguments.loop}' revision {done.redacted}", done.notices)


def migrate(arguments: Namespace) -> None:
    done = migration.migrate(*acting(arguments))
    line = (
        f"applied {', '.join(done.applied)}; the backup is {done.backup}"
        if done.applied
        else "already up to date"
    )
    report(arguments, done, line)


def _row(moment: Moment) -> Line:
    waivers = f"waived {','.join(moment.waivers)}" if moment.waivers else ""
    imported = "imported" if moment.surface == "import" else ""
    detail = "; ".join(
        filter(None, (moment.detail, waivers, moment.reason and f'"{moment.reason}"', imported))
    )
    return (
        str(moment.seq),
        when(moment.at),
        moment.loop_id or "-",
        moment.type,
        moment.actor,
        moment.candidate or "-",
        detail,
    )
