"""The process behind `up --background`. It reports once on stdout, then lets go of it."""

import os
import sys
from io import TextIOWrapper
from logging.handlers import RotatingFileHandler
from pathlib import Path

import msgspec

from evolve.api.daemon import LOG, NotStarted, Server, open_log
from evolve.errors import LoopydError
from evolve.service.home import Home

MAX_LOG_BYTES = 1 << 20


class Log(RotatingFileHandler):
    """`server.log`, and the one before it as `server.log.1`."""

    def __init__(self, home: Home) -> None:
        self._home = home
        super().__init__(home.root / LOG, maxBytes=MAX_LOG_BYTES, backupCount=1)

    def _open(self) -> TextIOWrapper:
        log = open_log(self._home)
        os.dup2(log.fileno(), sys.stderr.fileno())  # What Python prints by itself follows to the new file.
        return log


def main(root: str, port: str) -> None:
    # The caller reaps this process and leaves no zombie, while the server lives on as nobody's child.
    if os.fork():
        os._exit(0)
    from evolve.api.server import serve

    home = Home(Path(root))
    try:
        serve(home, int(port), lambda listening: _report(Server(os.getpid(), listening)), Log(home))
    except LoopydError as error:
        _report(NotStarted(error.code, error.message, error.hint))


def _report(outcome: Server | NotStarted) -> None:
    """If the caller gave up waiting, the write fails, and that ends a server that nobody knows about."""
    os.write(sys.stdout.fileno(), msgspec.json.encode(outcome))
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())


if __name__ == "__main__":
    main(*sys.argv[1:])
