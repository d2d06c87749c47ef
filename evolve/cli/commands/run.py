"""`exec` and `rebuild`."""

from argparse import Namespace

from evolve.cli.context import acting, report
from evolve.hashing import short
from evolve.service import execution, rebuilds


def execute(arguments: Namespace) -> int:
    return execution.execute(*acting(arguments), arguments.loop, arguments.command)


def rebuild(arguments: Namespace) -> None:
    spec_hash = rebuilds.rebuild(*acting(arguments), arguments.loop).spec_hash
    record = {"loopId": arguments.loop, "specHash": spec_hash}
    report(arguments, record, f"rebuilt '{arguments.loop}' on spec {short(spec_hash)}")
