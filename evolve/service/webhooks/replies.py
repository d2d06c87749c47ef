"""Reads the head of a receiver's reply, where the standard library alone falls short."""

import io
import socket
import time
from http import HTTPStatus
from http.client import HTTPResponse
from typing import Any


class FinalReply(HTTPResponse):
    """Passes over interim replies such as 103, and has the socket's timeout for all its reads together."""

    def __init__(self, sock: socket.socket, *arguments: Any, **options: Any) -> None:
        super().__init__(sock, *arguments, **options)
        self.fp = io.BufferedReader(_Deadline(sock, self.fp.detach()))

    def begin(self) -> None:
        super().begin()
        while self.status < HTTPStatus.OK and self.status != HTTPStatus.SWITCHING_PROTOCOLS:
            self.headers = None  # type: ignore[assignment]  # Or it takes the head for read already.
            super().begin()


class _Deadline(io.RawIOBase):
    """A socket's own timeout starts again at each byte, so a drip would never meet it."""

    def __init__(self, sock: socket.socket, stream: io.RawIOBase) -> None:
        self._sock, self._stream = sock, stream
        self._ends = time.monotonic() + (sock.gettimeout() or 0)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int | None:
        if (left := self._ends - time.monotonic()) <= 0:
            raise TimeoutError
        self._sock.settimeout(left)
        return self._stream.readinto(buffer)

    def close(self) -> None:
        self._stream.close()
        super().close()
