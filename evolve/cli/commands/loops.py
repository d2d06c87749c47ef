"""`list`."""

from argparse import Namespace
from collections.abc import Iterator

from evolve.cli.output import Line, Styled, complain, on_terminal, say_fields, say_json, say_table
from evolve.service.home import Home
from evolve.service.queries import loops
from evolve.service.records.loops import LoopRecord


def overview(arguments: Namespace) -> None:
    home, activity = Home.from_environment(), arguments.json or on_terminal()
    records = loops.overview(home, after=arguments.after, limit=arguments.limit, activity=activity)
    if arguments.json:
        say_json(records)
        return
    if on_terminal():
        empty = "No loops yet. Add one with `loopyd install <artifact>`, or try `loopyd demo`."
        say_table(("loop", "scheduler", "attention", "path"), [_row(loop) for loop in records], empty)
    else:
        for loop in records:
            say_fields(loop.id, loop.scheduler_authority, loop.path)
    # The piped columns are Loopy's and fixed, so troubles go to stderr.
    for loop in records:
        for label, explanation in _troubles(loop):
            complain(f"`{loop.id}` {label}: {explanation}")


def _row(loop: LoopRecord) -> Line:
    troubles = [label for label, _ in _troubles(loop)]
    notes = [
        f"{count:,} {kind}" for kind, count in (("pending", loop.pending), ("stale", loop.stale)) if count
    ]
    attention = ", ".join([*troubles, *notes, *(["running"] if loop.running else [])])
    style = Styled(attention, "red" if troubles else "yellow") if attention else Styled("-", "dim")
    return (Styled(loop.id, "bold"), loop.scheduler_authority, style, loop.path)


def _troubles(loop: LoopRecord) -> Iterator[tuple[str, str]]:
    if loop.trouble:
        yield "unreadable", loop.trouble
    if loop.drift:
        yield "drifted", f"{loop.drift}; see `loopyd evolve adopt` and `loopyd evolve restore`"
    if begun := loop.interrupted:
        yield (
            "interrupted",
            f"`{begun.action}` by {begun.actor} has no outcome; the next command that writes recovers it",
        )
    if loop.out_of_date:
        yield "out of date", f"its compiled output is on another spec; run `loopyd rebuild {loop.id}`"
    if loop.needs_import:
        yield "not imported", "it has history from Loopy's own operator; run `loopyd audit import`"
