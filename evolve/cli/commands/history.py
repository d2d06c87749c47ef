"""`evolve diff` and `evolve outcomes`."""

from argparse import Namespace

from evolve.cli.output import Line, Styled, progress, say_json, say_lines, say_table, when
from evolve.service.home import Home
from evolve.service.queries import outcomes as run_outcomes

HEADER = (
    "revision",
    "live from (utc)",
    "score",
    "runs",
    "completed",
    "capped",
    "failed",
    "iterations",
    "tokens",
    "usd",
    "",
)


def diff(arguments: Namespace) -> None:
    from evolve.cli.render import verdict
    from evolve.cli.render.diff import unified
    from evolve.service.queries.diffs import between

    difference = between(Home.from_environment(), arguments.loop, arguments.a, arguments.b)
    if arguments.json:
        say_json(difference)
    else:
        say_lines((*verdict.body(difference), *unified(difference.diff, arguments.a, arguments.b)))


def outcomes(arguments: Namespace) -> None:
    with progress("reading runs") as update:
        result = run_outcomes.outcomes(Home.from_environment(), arguments.loop, update)
    if arguments.json:
        say_json(result)
        return
    rows = [
        (
            each.revision,
            when(each.first_live_at),
            "?" if each.score is None else str(each.score),
            *_tally(each),
            Styled("active" if each.active else "", "green"),
        )
        for each in result.revisions
    ]
    earlier = [("(before the record)", "?", "?", *_tally(result.earlier), "")] if result.earlier.runs else []
    say_table(HEADER, [*earlier, *rows], "")


def _tally(tally: run_outcomes.Tally) -> Line:
    counts = (tally.runs, tally.completed, tally.capped, tally.failed, tally.iterations, tally.tokens)
    return (*map(str, counts), f"{tally.usd:.4f}")
