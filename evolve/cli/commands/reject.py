"""`evolve reject`."""

from argparse import Namespace

from evolve.cli.context import acting, report
from evolve.service import rejections


def reject(arguments: Namespace) -> None:
    decided = rejections.reject(*acting(arguments), arguments.loop, arguments.candidate, arguments.reason)
    name = decided.candidate.id if decided.candidate else arguments.candidate
    report(arguments, decided, f"rejected '{decided.loop_id}' revision {name}", decided.notices)
