"""`webhook add`, `list` and `remove`."""

from argparse import Namespace

from evolve.cli.context import acting, read_input, report, report_table
from evolve.cli.output import Cell, Styled, on_terminal, when
from evolve.service.home import Home
from evolve.service.webhooks import receivers
from evolve.wording import counted


def add(arguments: Namespace) -> None:
    url = read_input("-").decode("utf-8-sig", "surrogateescape") if arguments.url == "-" else arguments.url
    added = receivers.add(*acting(arguments), arguments.name, url.strip(), arguments.reason)
    advice = "that is its signing key, shown only now; messages go out while the server is up (`loopyd up`)"
    report(arguments, added, added.secret, (*added.notices, *([advice] if on_terminal() else [])))


def listing(arguments: Namespace) -> None:
    webhooks = receivers.listing(Home.from_environment())
    rows = [
        (each.name, str(each.waiting), when(each.delivered_at) if each.delivered_at else "-", _state(each))
        for each in webhooks
    ]
    empty = "No webhooks. Add one with `loopyd webhook add <name> <url>`."
    report_table(arguments, webhooks, ("name", "waiting", "last delivery (utc)", "state"), rows, empty)


def remove(arguments: Namespace) -> None:
    receivers.remove(*acting(arguments), arguments.name, arguments.reason)
    report(arguments, {"removed": arguments.name}, f"removed webhook '{arguments.name}'")


def _state(webhook: receivers.Webhook) -> Cell:
    if webhook.failures:
        tries = counted(webhook.failures, "attempt")
        return Styled(f"failing since {when(webhook.failing_since)}, {tries}: {webhook.error}", "red")
    if webhook.error:
        return Styled(webhook.error, "red")
    return Styled("waiting for the server to deliver", "yellow") if webhook.waiting else "ok"
