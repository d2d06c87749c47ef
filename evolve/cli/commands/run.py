"""`exec`. Cron starts it at every firing, so it loads nothing that only a rebuild needs."""

from argparse import Namespace

from evolve.cli.context import acting
from evolve.service import execution


def execute(arguments: Namespace) -> int:
    return execution.execute(*acting(arguments), arguments.loop, arguments.command)
