"""`evolve diff`."""

from argparse import Namespace
from itertools import chain

from evolve.cli.context import report_lines
from evolve.cli.render import verdict
from evolve.cli.render.diff import unified
from evolve.service.home import Home
from evolve.service.queries.diffs import between


def diff(arguments: Namespace) -> None:
    difference = between(Home.from_environment(), arguments.loop, arguments.a, arguments.b)
    lines = chain(verdict.body(difference), unified(difference.diff, arguments.a, arguments.b))
    report_lines(arguments, difference, lines)
