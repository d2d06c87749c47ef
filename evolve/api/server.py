"""Runs the application under waitress, on loopback only, until it is told to stop."""

import errno
import gc
import logging
import signal
import socket
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager

from evolve.api import jobs
from evolve.api.app import create_app
from evolve.api.connections import Connections
from evolve.api.daemon import GRACE_SECONDS, HOST, announced, is_announced, require_stopped
from evolve.api.lanes import Lanes
from evolve.api.routes import ROUTES
from evolve.api.sorting import Sorter
from evolve.errors import BadInput, Unavailable, cause_of
from evolve.host.operator import running_operator
from evolve.service.audit.migration import migrate
from evolve.service.home import Home, identify
from evolve.service.settings.tokens import owner_token
from evolve.service.upkeep import Upkeep
from evolve.service.webhooks.delivery import Courier

SWITCH_SECONDS = 0.00025
"""After each system call, a decision waits this long for a busy thread to yield. Python's default is 5 ms."""
SYNC_THREADS = 5
"""A proposal syncs three files and two folders."""


def serve(home: Home, port: int, ready: Callable[[int], None], log: logging.Handler | None = None) -> None:
    """Blocks until SIGTERM or SIGINT. Port 0 picks a free one; `ready` gets the port once it is listening."""
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", handlers=[log] if log else None)
    sys.setswitchinterval(SWITCH_SECONDS)
    home = Home(home.root, tell=logging.getLogger("loopyd").warning)
    require_stopped(home)  # Already here, since an older server could not read a migrated database.
    migrate(home, identify(None, "cli"))
    owner_token(home)
    home.files.sync_threads = ThreadPoolExecutor(SYNC_THREADS)
    app = create_app(home)
    gc.freeze()  # What was imported stays, so no collection need look at it again.
    gc.set_threshold(50_000)
    with ExitStack() as stack:
        stack.enter_context(home.database.kept_open())
        signals = stack.enter_context(_signals_caught())
        with home.database.locked():
            require_stopped(home)
            listener = stack.enter_context(_listen(home, port))
            port = listener.getsockname()[1]
            stack.enter_context(announced(home, port))
        connections = stack.enter_context(closing(Connections(app, Lanes(Sorter(home, ROUTES)), listener)))
        ready(port)
        workers = jobs.start(_jobs(home, port), home.stopping)
        while not (signals or home.stopping.is_set()):
            connections.poll()

        # A decision that has begun is finished and answered, unless a second signal insists.
        home.stopping.set()
        connections.stop_accepting()
        deadline = time.monotonic() + GRACE_SECONDS
        while connections.is_busy() or any(worker.is_alive() for worker in workers):
            if len(signals) > 1 or time.monotonic() > deadline:
                break
            connections.poll()


def _jobs(home: Home, port: int) -> list[jobs.Job]:
    def stop_if_lost() -> None:
        if not is_announced(home):  # `down` could not find us, and we would write to a restored backup.
            home.tell(f"stopping, since `{home.root}` was moved or replaced")
            home.stopping.set()

    return [
        jobs.Job("watching the state root", stop_if_lost),
        jobs.Job("upkeep", Upkeep(home)),
        jobs.Job("delivering webhooks", Courier(home, f"http://{HOST}:{port}"), pause=0.5),
    ]


def _listen(home: Home, port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OverflowError:
        raise BadInput("bad-port", f"`{port}` is not a port", hint="give 0 to 65535") from None
    except OSError as error:
        why = "is already in use" if error.errno == errno.EADDRINUSE else f"cannot be used: {cause_of(error)}"
        hint = "choose another with --port, or --port 0 for any free one"
        if (operator := running_operator(home.root)) and operator.port == port:
            why += f" by Loopy's operator (pid {operator.pid})"
            hint = f"leave it running, since it schedules loops; {hint}"
        raise Unavailable("port", f"port {port} {why}", hint=hint) from None


@contextmanager
def _signals_caught() -> Iterator[list[int]]:
    caught: list[int] = []

    def catch(number: int, _frame: object) -> None:
        caught.append(number)

    previous = {number: signal.signal(number, catch) for number in (signal.SIGTERM, signal.SIGINT)}
    try:
        yield caught
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
