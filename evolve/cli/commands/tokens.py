"""`token create`, `list` and `revoke`."""

from argparse import Namespace

from evolve.cli.context import acting, report
from evolve.cli.output import on_terminal, say_json, say_table, when
from evolve.service.home import Home
from evolve.service.settings import tokens


def create(arguments: Namespace) -> None:
    token = tokens.create(*acting(arguments), arguments.name, arguments.role, arguments.reason)
    notices = ["keep this token now: only its hash is stored"] if on_terminal() else []
    report(arguments, {"name": arguments.name, "role": arguments.role, "token": token}, token, notices)


def listing(arguments: Namespace) -> None:
    named = tokens.named(Home.from_environment())
    if arguments.json:
        say_json(named)
        return
    rows = [(token.name, token.role, when(token.created_at), token.created_by) for token in named]
    empty = "No named tokens. Make one with `loopyd token create <name> --role proposer`."
    say_table(("name", "role", "created (utc)", "by"), rows, empty)


def revoke(arguments: Namespace) -> None:
    tokens.revoke(*acting(arguments), arguments.name, arguments.reason)
    report(arguments, {"revoked": arguments.name}, f"revoked token '{arguments.name}'")
