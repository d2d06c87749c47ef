"""Runs the application under waitress, on loopback only, until it is told to stop."""

import errno
import logging
import signal
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from waitress import wasyncore
from waitress.channel import HTTPChannel
from waitress.server import create_server
from waitress.task import ErrorTask

from evolve.api.app import create_app
from evolve.api.daemon import GRACE_SECONDS, HOST, announced, require_stopped
from evolve.api.guards import too_large
from evolve.api.replies import HEADERS, JSON, encoded, failure_of, protocol_failure
from evolve.errors import BadInput, Unavailable, cause_of
from evolve.service.home import Home
from evolve.service.settings.tokens import owner_token

TICK_SECONDS = 0.1
"""How soon an idle server notices a signal."""
SETTINGS: dict[str, Any] = {
    "ident": "",
    "threads": 8,
    "channel_request_lookahead": 1,  # Reading on is how waitress notices that a client has left.
    "connection_limit": 200,
    # Waitress keeps what it has sent in memory up to this mark, which is 16 MiB a connection by default.
    "outbuf_high_watermark": 1 << 20,
    # Far above our own ceiling: waitress hangs up on a larger body, and its sender may never see the 413.
    "max_request_body_size": 16 << 20,
}


class JsonErrorTask(ErrorTask):
    """What waitress refuses by itself is JSON too."""

    request: Any

    def execute(self) -> None:
        error = self.request.error
        body = encoded(failure_of(too_large()) if error.code == 413 else protocol_failure(error.reason))
        self.status = f"{error.code} {error.reason}"
        self.response_headers = [("Content-Type", JSON), *HEADERS.items(), ("Connection", "close")]
        self.close_on_finish = True
        self.content_length = len(body)
        self.write(body)


class JsonChannel(HTTPChannel):
    error_task_class = JsonErrorTask


def serve(home: Home, port: int, ready: Callable[[int], None]) -> None:
    """Blocks until SIGTERM or SIGINT. Port 0 picks a free one; `ready` gets the port once it is listening."""
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # Requests that wait their turn are no news.
    owner_token(home)
    app = create_app(home)
    channels: dict[int, Any] = {}
    with ExitStack() as stack:
        stack.enter_context(home.database.kept_open())
        signals = stack.enter_context(_signals_caught())
        with home.database.locked():
            require_stopped(home)
            listener = stack.enter_context(_listen(port))
            port = listener.getsockname()[1]
            stack.enter_context(announced(home, port))
        server: Any = create_server(app, channels, sockets=[listener], **SETTINGS)
        server.channel_class = JsonChannel
        stack.callback(wasyncore.close_all, channels)
        stack.callback(server.task_dispatcher.shutdown, timeout=1)
        ready(port)
        _run(channels, lambda: not signals)

        # A decision that has begun is finished and answered, unless a second signal insists.
        server.accepting = False
        deadline = time.monotonic() + GRACE_SECONDS
        _run(channels, lambda: len(signals) == 1 and time.monotonic() < deadline and _is_busy(server))


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OverflowError:
        raise BadInput("bad-port", f"`{port}` is not a port", hint="give 0 to 65535") from None
    except OSError as error:
        why = "is already in use" if error.errno == errno.EADDRINUSE else f"cannot be used: {cause_of(error)}"
        hint = "choose another with --port, or --port 0 for any free one"
        raise Unavailable("port", f"port {port} {why}", hint=hint) from None


def _run(channels: dict[int, Any], goes_on: Callable[[], bool]) -> None:
    while goes_on():
        wasyncore.loop(timeout=TICK_SECONDS, use_poll=True, map=channels, count=1)


def _is_busy(server: Any) -> bool:
    return any(channel.requests or channel.total_outbufs_len for channel in server.active_channels.values())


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
