"""`hold`, `release`, `retire` and `unlock`."""

from argparse import Namespace

from evolve.cli.context import acting, report_loop
from evolve.service import holds, retiring


def hold(arguments: Namespace) -> None:
    notices = holds.hold(*acting(arguments), arguments.loop, arguments.reason)
    report_loop(arguments, f"held '{arguments.loop}'", notices)


def release(arguments: Namespace) -> None:
    notices = holds.release(*acting(arguments), arguments.loop, arguments.reason)
    report_loop(arguments, f"released '{arguments.loop}'", notices)


def retire(arguments: Namespace) -> None:
    notices = retiring.retire(*acting(arguments), arguments.loop, arguments.run, arguments.reason)
    report_loop(arguments, f"retired '{arguments.loop}' run {arguments.run}", notices)


def unlock(arguments: Namespace) -> None:
    notices = retiring.unlock(*acting(arguments), arguments.loop, arguments.reason)
    report_loop(arguments, f"unlocked '{arguments.loop}'", notices)
