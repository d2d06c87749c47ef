"""`up`, `status`, `ui` and `down`."""

import os
import sys
from argparse import ArgumentTypeError, Namespace

from evolve.api import daemon
from evolve.cli.arguments import port
from evolve.cli.context import report
from evolve.errors import BadInput, NotFound
from evolve.host.operator import Operator, running_operator
from evolve.service.home import Home

PORT_VARIABLE, DEFAULT_PORT = "LOOPY_OPERATOR_PORT", "3210"


def up(arguments: Namespace) -> None:
    home = Home.from_environment()
    wanted = _configured_port() if arguments.port is None else arguments.port
    notices = ["`loopyd ui` prints a link that signs you in"] if sys.stderr.isatty() else []
    if arguments.background:
        _report_running(arguments, daemon.start_background(home, wanted), *notices)
        return
    from evolve.api.server import serve

    serve(
        home,
        wanted,
        lambda bound: _report_running(arguments, daemon.Server(pid=os.getpid(), port=bound), *notices),
    )


def status(arguments: Namespace) -> int:
    home = Home.from_environment()
    if server := daemon.running(home):
        _report_running(arguments, server)
        return 0
    _report_stopped(arguments, home, "stopped")
    return 1


def ui(arguments: Namespace) -> None:
    home = Home.from_environment()
    server = daemon.running(home)
    if server is None:
        operator = running_operator(home.root)
        hint = _beside(operator) if operator else "start it with `loopyd up --background`"
        raise NotFound("not-running", "the server is not running", hint=hint)
    link = daemon.link(home, server)
    report(arguments, {"url": link}, link)


def down(arguments: Namespace) -> None:
    home = Home.from_environment()
    if server := daemon.stop(home):
        report(arguments, {"running": False}, f"stopped pid {server.pid}")
    else:
        _report_stopped(arguments, home, "already stopped")


def _report_running(arguments: Namespace, server: daemon.Server, *notices: str) -> None:
    record = {"running": True, "pid": server.pid, "port": server.port, "url": server.url}
    report(arguments, record, f"running at {server.url} (pid {server.pid})", notices)
    sys.stdout.flush()


def _report_stopped(arguments: Namespace, home: Home, line: str) -> None:
    """Loopy's operator has the same name and default port, so it is easily taken for this server."""
    if operator := running_operator(home.root):
        report(arguments, {"running": False, "operator": operator}, line, [_beside(operator)])
    else:
        report(arguments, {"running": False}, line)


def _beside(operator: Operator) -> str:
    where = f"pid {operator.pid}" + (f", port {operator.port}" if operator.port else "")
    return (
        f"Loopy's operator is running ({where}), and is another program;"
        " start this server beside it with `loopyd up --background --port 0`"
    )


def _configured_port() -> int:
    try:
        return port(os.environ.get(PORT_VARIABLE) or DEFAULT_PORT)
    except ArgumentTypeError as error:
        raise BadInput("bad-port", f"${PORT_VARIABLE}: {error}", hint="mend it, or give --port") from None
