"""Waitress, arranged so that no client can keep another out.

Left alone, it stops accepting when its connections run out, and a thread waits for each client that does not
read. Here replies are buffered whole. When connections or buffers run short, the client that has kept us
waiting longest is dropped, be it for the rest of a request or for it to read a reply.
"""

import resource
import socket
import sys
import time
from typing import Any, cast

from flask import Flask
from waitress import wasyncore
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import create_server
from waitress.task import ErrorTask

from evolve.api.guards import too_large
from evolve.api.lanes import Lanes
from evolve.api.replies import HEADERS, JSON, encoded, failure_of, protocol_failure

MAX_IDLE = 500
"""Connections that wait for their client. The lanes limit those that wait for us."""
MAX_HELD_BYTES = 256 << 20
"""Of unfinished requests and unread replies together."""
MAX_PIPELINED = 16
ACCEPTED_AT_ONCE = 200
OPEN_FILES = 4096
STALLED_SECONDS = 2
TICK_SECONDS = 0.1
"""How soon an idle server notices a signal."""
SETTINGS: dict[str, Any] = {
    "ident": "",
    "log_socket_errors": False,
    "clear_untrusted_proxy_headers": False,  # Nothing reads them.
    "connection_limit": OPEN_FILES // 2,
    "channel_request_lookahead": 1,  # Reading on is how waitress notices that a client has left.
    "outbuf_high_watermark": sys.maxsize,  # No thread waits for a reader. Past 1 MiB, a reply goes to a file.
    "recv_bytes": 32 << 10,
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
        if error.code == 429:
            self.response_headers.append(("Retry-After", "1"))
        self.close_on_finish = True
        self.content_length = len(body)
        self.write(body)


class DiscardingParser(HTTPRequestParser):
    def received(self, data: bytes) -> int:
        return len(data)


class Connection(HTTPChannel):
    error_task_class = JsonErrorTask
    answered_at = 0.0

    def parser_class(self, settings: Any) -> HTTPRequestParser:  # type: ignore[override]
        """A long pipeline is closed part of the way, and HTTP has its client send the rest again."""
        if len(self.requests) < MAX_PIPELINED:
            return HTTPRequestParser(settings)
        cast(Any, self.requests[-1]).headers["CONNECTION"] = "close"
        return DiscardingParser(settings)

    def write_soon(self, data: bytes) -> int:
        """The time that we took to answer was not the client's, and must not make it seem the slowest."""
        self.answered_at = self.last_activity = time.time()
        return super().write_soon(data)

    def waits_for_client(self) -> bool:
        return not self.requests or self.total_outbufs_len > 0

    def waiting_since(self) -> float:
        """Reading a reply is progress. Sending part of a request is not, since that can go on for ever."""
        return self.last_activity if self.total_outbufs_len else max(self.creation_time, self.answered_at)

    def held_bytes(self) -> int:
        unfinished = self.request
        received = unfinished.header_bytes_received + unfinished.body_bytes_received if unfinished else 0
        return received + self.total_outbufs_len


class Connections:
    def __init__(self, app: Flask, lanes: Lanes, listener: socket.socket) -> None:
        _allow_open_files()
        self._sockets: dict[int, Any] = {}
        server = create_server(
            app, self._sockets, sockets=[listener], _dispatcher=cast(Any, lanes), **SETTINGS
        )
        self._server = cast(Any, server)
        self._server.channel_class = Connection
        self._accept_one, self._server.handle_accept = self._server.handle_accept, self._accept
        self._open: dict[int, Connection] = self._server.active_channels

    def poll(self) -> None:
        """Reads and writes what the sockets are ready for, and makes room for more."""
        wasyncore.loop(timeout=TICK_SECONDS, use_poll=True, map=self._sockets, count=1)
        if len(self._open) > MAX_IDLE:
            for connection in self._slowest_first()[:-MAX_IDLE]:
                connection.handle_close()
        if (held := sum(map(Connection.held_bytes, self._open.values()))) > MAX_HELD_BYTES:
            # The last is spared, so that one reply can be of any size.
            for connection in [each for each in self._slowest_first() if each.held_bytes()][:-1]:
                held -= connection.held_bytes()
                connection.handle_close()
                if held <= MAX_HELD_BYTES:
                    break

    def _slowest_first(self) -> list[Connection]:
        return sorted(filter(Connection.waits_for_client, self._open.values()), key=Connection.waiting_since)

    def _accept(self) -> None:
        """Waitress takes one in each round of all the sockets, which keeps a newcomer in a long line."""
        for _ in range(ACCEPTED_AT_ONCE):
            before = len(self._open)
            self._accept_one()
            if len(self._open) == before:
                return

    def stop_accepting(self) -> None:
        self._server.accepting = False

    def is_busy(self) -> bool:
        """Whether a request is being answered, to a client that has not stopped reading."""
        lately = time.time() - STALLED_SECONDS
        return any(
            each.waiting_since() > lately if each.total_outbufs_len else each.requests
            for each in self._open.values()
        )

    def close(self) -> None:
        for connection in list(self._open.values()):
            connection.handle_close()  # So that a decision which still waits sees that its caller has left.
        wasyncore.close_all(self._sockets)


def _allow_open_files() -> None:
    """The usual limit, 256 on macOS and 1,024 on Linux, would let connections leave none for a decision."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < OPEN_FILES:
        unlimited = hard == resource.RLIM_INFINITY
        resource.setrlimit(resource.RLIMIT_NOFILE, (OPEN_FILES if unlimited else min(OPEN_FILES, hard), hard))
