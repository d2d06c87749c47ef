"""`audit log` and `audit export`."""

import select
import signal
import sys
import time
from argparse import Namespace
from collections.abc import Iterable
from contextlib import suppress

from evolve.cli.context import PAGE
from evolve.cli.output import Line, complain, say_fields, say_json, say_table, when
from evolve.service.audit.log import Filter, following, shipped
from evolve.service.home import Home
from evolve.service.queries.timeline import Moment, moments

PAUSE_SECONDS = 0.2


def log(arguments: Namespace) -> int:
    home = Home.from_environment()
    paged = not (arguments.json or arguments.limit or arguments.after is not None)
    wanted = Filter(
        loop=arguments.loop,
        actor=arguments.actor,
        gate=arguments.gate,
        types=tuple(arguments.type),
        since=arguments.since,
        until=arguments.until,
        after=arguments.after,
        limit=PAGE + 1 if paged else arguments.limit,
    )
    if arguments.follow:
        with suppress(KeyboardInterrupt):
            for stretch in following(home, wanted):
                _print_lines(home, stretch, as_json=arguments.json)
                _pause()
        return 128 + signal.SIGINT
    if arguments.json:
        _print_lines(home, wanted, as_json=True)
        return 0
    rows: Iterable[Line] = map(_row, moments(home, wanted))
    if paged and len(rows := list(rows)) > PAGE:
        complain(f"showing the latest {PAGE} events; --after 0 shows all")
        rows = list(rows)[-PAGE:]
    say_table(("seq", "time (utc)", "loop", "type", "actor", "candidate", "detail"), rows, "No events match.")
    return 0


def export(arguments: Namespace) -> None:
    from evolve.service.audit.export import view_as_csv

    sys.stdout.writelines(view_as_csv(Home.from_environment(), arguments.view, arguments.loop))


def _print_lines(home: Home, wanted: Filter, *, as_json: bool) -> None:
    if as_json:
        for event in shipped(home, wanted):
            say_json(event, indent=0)
    else:
        for moment in moments(home, wanted):
            say_fields(*_row(moment))


def _pause() -> None:
    """Ends once the reader of a pipe has gone, so that `--follow | head -1` does not wait for more."""
    sys.stdout.flush()
    time.sleep(PAUSE_SECONDS)
    output = select.poll()
    output.register(sys.stdout, 0)
    if any(state & (select.POLLERR | select.POLLHUP) for _, state in output.poll(0)):
        raise BrokenPipeError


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
