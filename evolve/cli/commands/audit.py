"""`audit verify`, `head`, `backup`, `redact` and `migrate`."""

from argparse import Namespace
from pathlib import Path

from evolve.cli.context import acting, report
from evolve.cli.output import complain, progress, say, say_json
from evolve.service.audit import backup as backups
from evolve.service.audit import migration
from evolve.service.audit import redact as redaction
from evolve.service.audit import verify as verification
from evolve.service.home import Home
from evolve.wording import counted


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
        made.notices,
    )


def redact(arguments: Namespace) -> None:
    done = redaction.redact(
        *acting(arguments), arguments.loop, arguments.revision, arguments.reason, dry_run=arguments.dry_run
    )
    verb = "would redact" if done.dry_run else "redacted"
    report(arguments, done, f"{verb} '{arguments.loop}' revision {done.redacted}", done.notices)


def migrate(arguments: Namespace) -> None:
    done = migration.migrate(*acting(arguments))
    line = (
        f"applied {', '.join(done.applied)}; the backup is {done.backup}"
        if done.applied
        else "already up to date"
    )
    report(arguments, done, line)
