"""`evolve list` and `evolve show`."""

from argparse import Namespace
from collections.abc import Iterable, Iterator
from itertools import chain

from msgspec import to_builtins

from evolve.cli.context import PAGE, report_lines
from evolve.cli.output import Line, Styled, complain, on_terminal, say_json_list, say_table, when
from evolve.cli.render import review
from evolve.service.home import Home
from evolve.service.queries import reviews
from evolve.service.records.candidates import CandidateRecord
from evolve.wording import counted

HEADER = ("candidate", "status", "score", "gates", "proposer", "change")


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
    if arguments.status or arguments.before:
        empty = "No candidates match."
    say_table(HEADER, map(_short_row if on_terminal() else _row, records[:limit]), empty, clip=True)
    if len(records) > limit:
        complain(f"there are more: add --before {records[limit - 1].seq}")


def show(arguments: Namespace) -> int:
    home = Home.from_environment()
    record = reviews.candidate(home, arguments.loop, arguments.candidate)
    shown: object = record
    diff: Iterable[Line] = ()
    if arguments.diff and not record.damaged:
        from evolve.cli.render.diff import unified
        from evolve.service.queries.diffs import of_candidate

        hunks = of_candidate(home, record.loop_id, record.id)
        shown, diff = to_builtins(record) | {"diff": hunks}, unified(hunks, "base", record.id)
    report_lines(arguments, shown, chain(review.review(record), diff, review.next_steps(record)))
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
    """The fields that `propose` prints, and then some."""
    flags = ",".join(review.flags(record)) or "-"
    return (*review.fields(record), flags, record.proposer, when(record.created_at), record.summary)


def _short_row(record: CandidateRecord) -> Line:
    name, _, scores, _ = review.fields(record)
    status = Styled(", ".join([record.status, *review.flags(record)]), review.style_of(record))
    return (name, status, scores, _gates(record), record.proposer, record.summary)


def _gates(record: CandidateRecord) -> str:
    if record.fatal_gates and not record.outdated:
        return "fatal"
    if record.verdict_lapsed:
        return "?"
    return counted(len(record.required_waivers), "waiver") if record.required_waivers else "pass"
