"""`hold`, `release`, `retire` and `unlock`."""

from argparse import Namespace

from evolve.cli.context import acting, report
from evolve.service import holds, retiring
from evolve.service.queries.loops import loop_report


def hold(arguments: Namespace) -> None:
    notices = holds.hold(*acting(arguments), arguments.loop, arguments.reason)
    _report(arguments, f"held '{arguments.loop}'", notices)


def release(arguments: Namespace) -> None:
    notices = holds.release(*acting(arguments), arguments.loop, arguments.reason)
    _report(arguments, f"released '{arguments.loop}'", notices)


def retire(arguments: Namespace) -> None:
    notices = retiring.retire(*acting(arguments), arguments.loop, arguments.run, arguments.reason)
    _report(arguments, f"retired '{arguments.loop}' run {arguments.run}", notices)


def unlock(arguments: Namespace) -> None:
    notices = retiring.unlock(*acting(arguments), arguments.loop, arguments.reason)
    _report(arguments, f"unlocked '{arguments.loop}'", notices)


def _report(arguments: Namespace, line: str, notices: list[str]) -> None:
    home, _ = acting(arguments)
    report(arguments, loop_report(home, arguments.loop, notices), line, notices)
