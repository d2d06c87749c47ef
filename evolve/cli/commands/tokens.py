"""`token create`, `list`, `revoke` and `rotate`."""

from argparse import Namespace

from evolve.cli.context import acting, report, report_table
from evolve.cli.output import on_terminal, when
from evolve.host.operator import running_operator
from evolve.service.home import Home
from evolve.service.settings import tokens


def create(arguments: Namespace) -> None:
    loops = sorted(set(arguments.loop))
    token = tokens.create(*acting(arguments), arguments.name, arguments.role, arguments.reason, loops)
    record = {"name": arguments.name, "role": arguments.role, "token": token}
    notices = ["keep this token now: only its hash is stored"] if on_terminal() else []
    report(arguments, record | ({"loops": loops} if loops else {}), token, notices)


def listing(arguments: Namespace) -> None:
    named = tokens.named(Home.from_environment())
    rows = [
        (token.name, token.role, when(token.created_at), token.created_by, ",".join(token.loops or ["*"]))
        for token in named
    ]
    empty = "No named tokens. Make one with `loopyd token create <name> --role proposer`."
    report_table(arguments, named, ("name", "role", "created (utc)", "by", "loops"), rows, empty)


def revoke(arguments: Namespace) -> None:
    tokens.revoke(*acting(arguments), arguments.name, arguments.reason)
    report(arguments, {"revoked": arguments.name}, f"revoked token '{arguments.name}'")


def rotate(arguments: Namespace) -> None:
    home, caller = acting(arguments)
    tokens.replace_owner_token(home, caller, arguments.reason)
    notices = ["`loopyd ui` prints a link with the new one"] if on_terminal() else []
    if operator := running_operator(home.root):
        notices.append(f"Loopy's operator (pid {operator.pid}) accepts the old token until you restart it")
    report(arguments, {"replaced": True, "notices": notices}, "replaced the owner's token", notices)
