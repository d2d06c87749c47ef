"""`evolve outcomes`."""

from argparse import Namespace

from evolve.cli.context import report_table
from evolve.cli.output import Line, Styled, progress, when
from evolve.service.home import Home
from evolve.service.queries import outcomes as query

COUNTS = ("runs", "completed", "capped", "failed", "iterations", "tokens")
HEADER = ("revision", "live from (utc)", "score", *COUNTS, "usd", "")


def outcomes(arguments: Namespace) -> None:
    with progress("reading runs") as update:
        result = query.outcomes(Home.from_environment(), arguments.loop, update)
    rows = [
        (
            each.revision,
            when(each.first_live_at),
            "?" if each.score is None else str(each.score),
            *_figures(each),
            Styled("active" if each.active else "", "green"),
        )
        for each in result.revisions
    ]
    earlier, edited = _apart("(before the record)", result.earlier), _apart("(hand edit)", result.hand_edited)
    report_table(arguments, result, HEADER, [*earlier, *rows, *edited])


def _apart(label: str, tally: query.Tally) -> list[Line]:
    return [(label, "?", "?", *_figures(tally), "")] if tally.runs else []


def _figures(tally: query.Tally) -> Line:
    return (*(str(getattr(tally, count)) for count in COUNTS), f"{tally.usd:.4f}")
