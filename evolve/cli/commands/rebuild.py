"""`rebuild`."""

from argparse import Namespace

from evolve.cli.context import acting, report
from evolve.hashing import short
from evolve.service import rebuilds


def rebuild(arguments: Namespace) -> None:
    revision = rebuilds.rebuild(*acting(arguments), arguments.loop, retire_runs=arguments.retire_runs)
    record = {"loopId": arguments.loop, "specHash": revision.spec_hash}
    report(arguments, record, f"rebuilt '{arguments.loop}' on spec {short(revision.spec_hash)}")
