"""`list`."""

from argparse import Namespace
from collections.abc import Iterator

from evolve.cli.output import Line, Styled, complain, on_terminal, say_fields, say_json, say_table, when
from evolve.cli.render.orders import order_terms
from evolve.comparator.runs import RunSummary
from evolve.service.claims import loopys_claims
from evolve.service.home import Home
from evolve.service.output import sibling_notice
from evolve.service.queries import loops
from evolve.service.records.loops import LoopRecord

WAYS_ON = {
    "failed": "mend the cause; a failed `default` must then go, with `loopyd retire {loop} <run>`",
    "uncertain": "tell Loopy whether its last effect happened, with its `recover`",
    "paused": "it waits for a person; note that Loopy's `approve` passes all its later breakpoints too",
    "paused at a cap": "carry it on with `loopyd exec {loop} -- node loop.mjs resume --approve`",
    "stopped": "carry it on with Loopy's `resume`, or set it aside with `loopyd retire {loop} {run}`",
}


def overview(arguments: Namespace) -> None:
    home, activity = Home.from_environment(), arguments.json or on_terminal()
    limit = arguments.limit
    found = loops.overview(home, after=arguments.after, limit=limit and limit + 1, activity=activity)
    records = found[:limit]
    if arguments.json:
        say_json(records)
        return
    if on_terminal():
        empty = "No loops yet. Add one with `loopyd install <artifact>`, or try `loopyd demo`."
        if arguments.after:
            empty = f"No loops after `{arguments.after}`."
        say_table(("loop", "scheduler", "attention", "path"), [_row(loop) for loop in records], empty)
    else:
        for loop in records:
            say_fields(loop.id, loop.scheduler_authority, loop.path)
    if len(found) > len(records):
        complain(f"there are more: add --after {records[-1].id}")
    if unreadable := loopys_claims(home)[1]:
        complain(f"{unreadable}; until it is mended, or deleted if it is empty, only the way back is open")
    # The piped columns are Loopy's and fixed, so troubles go to stderr.
    for loop in records:
        for label, explanation in (*_troubles(loop), *_arrangements(loop)):
            complain(f"`{loop.id}` {label}: {explanation}")


def _row(loop: LoopRecord) -> Line:
    troubles = list(dict.fromkeys(label for label, _ in _troubles(loop)))
    notes = [
        *(label for label, _ in _arrangements(loop)),
        *(f"{count:,} {kind}" for kind, count in (("pending", loop.pending), ("stale", loop.stale)) if count),
        *(["running"] if loop.running else []),
    ]
    attention = ", ".join([*troubles, *notes])
    style = Styled(attention, "red" if troubles else "yellow") if attention else Styled("-", "dim")
    return (Styled(loop.id, "bold"), loop.scheduler_authority, style, loop.path)


def _troubles(loop: LoopRecord) -> Iterator[tuple[str, str]]:
    rebuild = f"run `loopyd rebuild {loop.id}`"
    if loop.trouble:
        yield "unreadable", loop.trouble
    elif loop.drift:
        yield "drifted", f"{loop.drift}; {loop.drift_hint or rebuild}"
    if begun := loop.interrupted:
        recovery = "the next command that writes recovers it"
        yield "interrupted", f"`{begun.action}` by {begun.actor} has no outcome; {recovery}"
    if loop.hold and loop.hold.bypassed:
        yield "hold bypassed", f"Loopy's scheduler was handed the loop: run `loopyd hold {loop.id}` again"
    if loop.out_of_date:
        yield "out of date", f"its compiled output is on another spec; {rebuild}"
    for path in loop.stale_siblings:
        yield "stale sibling", sibling_notice(loop.id, path)
    if loop.needs_import:
        yield "not imported", "it has history from Loopy's own operator; run `loopyd audit import`"
    for status in dict.fromkeys(map(_status, loop.attention)):
        latest, *others = (run for run in loop.attention if _status(run) == status)
        more = f" and {len(others)} more" if others else ""
        way_on = WAYS_ON.get(status, "").format(loop=loop.id, run=latest.run_id)
        yield (
            f"run {status}",
            f"`{latest.run_id}`{more}, {when(latest.last_event_at or latest.updated_at)}; {way_on}",
        )
    if firing := loop.failed_firing:
        yield "failing", f"its last command under `exec` exited {firing.exit_status}, {when(firing.at)}"


def _status(run: RunSummary) -> str:
    return "paused at a cap" if run.status == "paused" and run.capped else run.status


def _arrangements(loop: LoopRecord) -> Iterator[tuple[str, str]]:
    if hold := loop.hold:
        yield "on hold", f"by {hold.actor} since {when(hold.at)}: {hold.reason}"
    if order := loop.order:
        yield "on trial" if order.trial else "temporary", order_terms(order)
