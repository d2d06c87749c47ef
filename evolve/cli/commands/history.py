"""`evolve diff`."""

from argparse import Namespace

from evolve.cli.output import say_json, say_lines
from evolve.cli.render import verdict
from evolve.cli.render.diff import unified
from evolve.service.home import Home
from evolve.service.queries.diffs import between


def diff(arguments: Namespace) -> None:
    difference = between(Home.from_environment(), arguments.loop, arguments.a, arguments.b)
    if arguments.json:
        say_json(difference)
    else:
        say_lines((*verdict.body(difference), *unified(difference.diff, arguments.a, arguments.b)))
