"""`install` and `uninstall`."""

from argparse import Namespace

from evolve.cli.context import acting, report
from evolve.service import installs


def install(arguments: Namespace) -> None:
    installation = installs.install(*acting(arguments), arguments.artifact, arguments.reason)
    loop = installation.loop
    line = (
        f"installed '{loop.id}' from {loop.path}"
        if installation.changed
        else f"'{loop.id}' is already installed"
    )
    report(arguments, loop, line, installation.notices)


def uninstall(arguments: Namespace) -> None:
    loop = installs.uninstall(*acting(arguments), arguments.loop, arguments.reason)
    report(arguments, loop, f"uninstalled '{loop.id}'; its artifact and its history stay", loop.notices)
