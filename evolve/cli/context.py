"""What a command's handler needs from its surroundings."""

import sys
from argparse import Namespace
from collections.abc import Iterable, Sequence

from evolve.cli.output import Line, complain, say_json, say_lines, say_table
from evolve.errors import BadInput, cause_of
from evolve.lifecycle.values import Caller
from evolve.service.home import Home, default_root, identify
from evolve.spec.limits import MAX_SPEC_BYTES

PAGE = 100


def acting(arguments: Namespace) -> tuple[Home, Caller]:
    return Home(default_root(), complain), identify(arguments.actor, "cli")


def read_input(name: str) -> bytes:
    """At most one byte past the limit: enough to refuse a huge file without reading it."""
    try:
        with open(sys.stdin.fileno() if name == "-" else name, "rb", closefd=name != "-") as file:
            return file.read(MAX_SPEC_BYTES + 1)
    except OSError as error:
        hint = "name a file, or - for stdin"
        raise BadInput("unreadable-file", f"cannot read the file: {cause_of(error)}", hint=hint) from None


def report(arguments: Namespace, record: object, line: str, notices: Iterable[str] = ()) -> None:
    """One line, or JSON, on stdout. Anything else goes to stderr, so scripts can rely on that line."""
    report_lines(arguments, record, [(line,)], notices)


def report_loop(arguments: Namespace, line: str, notices: Sequence[str] = ()) -> None:
    """After a decision about the loop. Only JSON describes it, which means reading its output and runs."""
    record = None
    if arguments.json:
        from evolve.service.queries.loops import loop_report

        record = loop_report(Home.from_environment(), arguments.loop, notices)
    report(arguments, record, line, notices)


def report_lines(
    arguments: Namespace, record: object, lines: Iterable[Line], notices: Iterable[str] = ()
) -> None:
    if arguments.json:
        say_json(record)
    else:
        say_lines(lines)
    for notice in notices:
        complain(notice)


def report_table(
    arguments: Namespace, record: object, header: Sequence[str], rows: Iterable[Line], empty: str = ""
) -> None:
    if arguments.json:
        say_json(record)
    else:
        say_table(header, rows, empty)
