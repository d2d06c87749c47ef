"""Starts, finds and stops the server of a state root. It loads no Flask, so `status` stays quick."""

import fcntl
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import TextIOWrapper

import msgspec

from evolve.disk import make_folder, remove_file, replace_file
from evolve.errors import Refused, Unavailable
from evolve.service.home import Home

HOST = "127.0.0.1"
RECORD, LOG = "server.json", "server.log"
START_SECONDS = 30
GRACE_SECONDS = 30
"""How long a stopping server waits for the requests that it has begun."""


class Server(msgspec.Struct, frozen=True, tag=True):
    pid: int
    port: int

    @property
    def url(self) -> str:
        return f"http://{HOST}:{self.port}"


class NotStarted(msgspec.Struct, frozen=True, tag=True):
    code: str
    message: str
    hint: str


def running(home: Home) -> Server | None:
    """A record counts only while its server holds a lock on it, so a reused pid is never taken for ours."""
    with suppress(FileNotFoundError), (home.root / RECORD).open("rb") as record:
        try:
            fcntl.flock(record, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return msgspec.json.decode(record.read(), type=Server)
    return None


def require_stopped(home: Home) -> None:
    if server := running(home):
        raise Refused(
            "already-running",
            f"a server is already running for `{home.root}` (pid {server.pid}, port {server.port})",
            hint="see `loopyd ui` for its link, or stop it with `loopyd down`",
        )


@contextmanager
def announced(home: Home, port: int) -> Iterator[None]:
    """Lets `running` find this process. Enter it under the write lock, after `require_stopped`."""
    path = home.root / RECORD
    replace_file(path, msgspec.json.encode(Server(os.getpid(), port)))
    with path.open("r+b") as record:
        fcntl.flock(record, fcntl.LOCK_EX)
        try:
            yield
        finally:
            if is_announced(home):
                remove_file(path)


def is_announced(home: Home) -> bool:
    """No longer, once the state root has been moved away or replaced."""
    server = running(home)
    return server is not None and server.pid == os.getpid()


def start_background(home: Home, port: int) -> Server:
    """Returns once the server is listening."""
    import subprocess

    require_stopped(home)
    make_folder(home.root)
    isolation = "-I" if sys.flags.isolated else "-P"  # Either keeps the working directory off sys.path.
    command = [sys.executable, isolation, "-m", "evolve.api.background", str(home.root), str(port)]
    report = b""
    with open_log(home) as log, suppress(subprocess.TimeoutExpired):
        report = subprocess.run(
            command,
            cwd="/",
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=log,
            start_new_session=True,
            timeout=START_SECONDS,
        ).stdout
    if not report:
        raise Unavailable("not-started", "the server did not start", hint=f"see `{home.root / LOG}`")
    outcome: Server | NotStarted = msgspec.json.decode(report, type=Server | NotStarted)
    if isinstance(outcome, NotStarted):
        raise Refused(outcome.code, outcome.message, hint=outcome.hint)
    return outcome


def open_log(home: Home) -> TextIOWrapper:
    descriptor = os.open(home.root / LOG, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
    os.fchmod(descriptor, 0o600)
    return open(descriptor, "a", encoding="utf-8", errors="backslashreplace")


def stop(home: Home) -> Server | None:
    """Returns the server that was running, once its process is gone."""
    server = running(home)
    if server is None:
        return None
    import psutil

    deadline = time.monotonic() + GRACE_SECONDS + 5
    with suppress(psutil.NoSuchProcess):
        # psutil never signals a pid that is reused after this line, and the lock vouches for it until then.
        process = psutil.Process(server.pid)
        if running(home) == server:
            process.terminate()
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            if time.monotonic() > deadline:
                hint = (
                    f"end it with `kill -9 {server.pid}`; the next command recovers any change that it began"
                )
                raise Unavailable("not-stopped", f"the server (pid {server.pid}) did not stop", hint=hint)
            time.sleep(0.01)
    return server


def link(home: Home, server: Server) -> str:
    from urllib.parse import urlencode

    from evolve.service.settings.tokens import owner_token

    return f"{server.url}/?{urlencode({'token': owner_token(home)})}"
