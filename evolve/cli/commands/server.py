"""`up`, `status`, `ui` and `down`."""

import os
import sys
from argparse import ArgumentTypeError, Namespace

from evolve.api import daemon
from evolve.cli.arguments import port
from evolve.cli.context import report
from evolve.errors import BadInput, NotFound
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
    if server := daemon.running(Home.from_environment()):
        _report_running(arguments, server)
        return 0
    report(arguments, {"running": False}, "stopped")
    return 1


def ui(arguments: Namespace) -> None:
    home = Home.from_environment()
    server = daemon.running(home)
    if server is None:
        raise NotFound(
            "not-running", "the server is not running", hint="start it with `loopyd up --background`"
        )
    link = daemon.link(home, server)
    report(arguments, {"url": link}, link)


def down(arguments: Namespace) -> None:
    server = daemon.stop(Home.from_environment())
    report(arguments, {"running": False}, f"stopped pid {server.pid}" if server else "already stopped")


def _report_running(arguments: Namespace, server: daemon.Server, *notices: str) -> None:
    url = f"http://{daemon.HOST}:{server.port}"
    record = {"running": True, "pid": server.pid, "port": server.port, "url": url}
    report(arguments, record, f"running at {url} (pid {server.pid})", notices)
    sys.stdout.flush()


def _configured_port() -> int:
    try:
        return port(os.environ.get(PORT_VARIABLE) or DEFAULT_PORT)
    except ArgumentTypeError as error:
        raise BadInput("bad-port", f"${PORT_VARIABLE}: {error}", hint="mend it, or give --port") from None
