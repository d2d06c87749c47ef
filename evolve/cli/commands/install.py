"""`install` and `uninstall`."""

from argparse import Namespace
from collections.abc import Iterable

from evolve.cli.context import acting, report
from evolve.service import installs
from evolve.service.home import Home


def install(arguments: Namespace) -> None:
    home, caller = acting(arguments)
    done = installs.install(home, caller, arguments.artifact, arguments.reason)
    loop = done.loop_id
    line = f"installed '{loop}' from {done.path}" if done.changed else f"'{loop}' is already installed"
    _report(arguments, home, loop, line, done.notices)


def uninstall(arguments: Namespace) -> None:
    home, caller = acting(arguments)
    notices = installs.uninstall(home, caller, arguments.loop, arguments.reason)
    line = f"uninstalled '{arguments.loop}'; its artifact and its history stay"
    _report(arguments, home, arguments.loop, line, notices)


def _report(arguments: Namespace, home: Home, loop_id: str, line: str, notices: Iterable[str]) -> None:
    record = None
    if arguments.json:  # The line needs no look at the loop's runs.
        from evolve.service.queries.loops import one_loop

        record = one_loop(home, loop_id)
    report(arguments, record, line, notices)
