"""`fixtures add`, `list` and `remove`."""

from argparse import Namespace

from evolve.cli.context import acting, read_input, report, report_table
from evolve.service.home import Home
from evolve.service.settings import fixtures


def add(arguments: Namespace) -> None:
    fixture = fixtures.add(*acting(arguments), arguments.loop, read_input(arguments.file), arguments.reason)
    report(arguments, fixture, f"added fixture '{fixture.scenario}' to '{arguments.loop}'")


def listing(arguments: Namespace) -> None:
    owned = fixtures.of_loop(Home.from_environment(), arguments.loop)
    rows = [(each.scenario, each.expect.status, str(each.expect.agent_calls)) for each in owned]
    empty = f"No fixtures. Add one with `loopyd fixtures add {arguments.loop} <file>`."
    report_table(arguments, owned, ("scenario", "must end", "agent calls"), rows, empty)


def remove(arguments: Namespace) -> None:
    fixtures.remove(*acting(arguments), arguments.loop, arguments.scenario, arguments.reason)
    report(
        arguments,
        {"removed": arguments.scenario},
        f"removed fixture '{arguments.scenario}' from '{arguments.loop}'",
    )
