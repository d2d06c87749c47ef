"""`audit import`, apart from the other audit commands because it loads the comparator."""

from argparse import Namespace

from evolve.cli.context import acting, report
from evolve.cli.output import progress
from evolve.service.audit.importing import import_history
from evolve.wording import counted


def audit_import(arguments: Namespace) -> int:
    with progress("evaluating candidates") as update:
        done = import_history(*acting(arguments), update)
    counts = [
        f"{counted(count, 'candidate')} of '{loop}'" for loop, count in done.candidates.items() if count
    ]
    failures = [f"could not import `{loop}`: {cause}" for loop, cause in done.failed.items()]
    report(arguments, done, f"imported {', '.join(counts) or 'nothing new'}", (*done.notices, *failures))
    return 1 if failures else 0
