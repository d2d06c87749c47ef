"""`evolve list` and `evolve show`."""

from argparse import Namespace
from collections.abc import Iterator

from msgspec import to_builtins

from evolve.cli.context import PAGE
from evolve.cli.output import Line, Styled, complain, say_json, say_json_list, say_lines, say_table, when
from evolve.cli.render import review
from evolve.service import reviews
from evolve.service.home import Home
from evolve.service.records import CandidateRecord

HEADER = ("candidate", "status", "score", "gates", "flags", "proposer", "proposed (utc)", "change")


def listing(arguments: Namespace) -> None:
    home = Home.from_environment()
    if arguments.json:
        say_json_list(_pages(home, arguments))
        return
    limit = arguments.limit or PAGE
    records = reviews.candidates(
        home, arguments.loop, limit=limit + 1, status=arguments.status, before=arguments.before
    )
    empty = f"No candidates. Propose one with `loopyd evolve propose {arguments.loop} <file>`."
    say_table(HEADER, [_row(record) for record in records[:limit]], empty)
    if len(records) > limit:
        complain(f"there are more: add --before {records[limit - 1].seq}")


def show(arguments: Namespace) -> int:
    home = Home.from_environment()
    record = reviews.candidate(home, arguments.loop, arguments.candidate)
    if not arguments.diff or record.damaged:
        if arguments.json:
            say_json(record)
        else:
            say_lines((*review.review(record), *review.next_steps(record)))
    else:
        from evolve.cli.render.diff import unified
        from evolve.service.diffs import of_candidate

        hunks = of_candidate(home, record.loop_id, record.id)
        if arguments.json:
            say_json(to_builtins(record) | {"diff": hunks})
        else:
            say_lines(
                (*review.review(record), *unified(hunks, "base", record.id), *review.next_steps(record))
            )
    if record.damaged:
        complain(record.damaged)
    return 1 if record.damaged else 0


def _pages(home: Home, arguments: Namespace) -> Iterator[CandidateRecord]:
    before, left = arguments.before, arguments.limit or float("inf")
    while left and (
        page := reviews.candidates(
            home, arguments.loop, limit=int(min(left, PAGE)), status=arguments.status, before=before
        )
    ):
        yield from page
        before, left = page[-1].seq, left - len(page)


def _row(record: CandidateRecord) -> Line:
    flags = Styled(",".join(review.flags(record)) or "-", "yellow" if record.stale else "dim")
    return (*review.fields(record), flags, record.proposer, when(record.created_at), record.summary)
