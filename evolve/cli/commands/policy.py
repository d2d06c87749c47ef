"""`policy set` and `policy show`."""

from argparse import Namespace

from evolve.cli.context import acting, report, report_table
from evolve.service.home import Home
from evolve.service.settings import policies


def change(arguments: Namespace) -> None:
    setting = arguments.setting
    policy = policies.set_policy(
        *acting(arguments), arguments.loop, setting, arguments.value, arguments.reason
    )
    report(arguments, policy, f"set '{arguments.loop}' {setting} to {policies.shown(policy)[setting]}")


def show(arguments: Namespace) -> None:
    policy = policies.of_loop(Home.from_environment(), arguments.loop)
    report_table(arguments, policy, ("setting", "value"), policies.shown(policy).items())
