"""The process behind `up --background`. It reports once on stdout, then lets go of it."""

import os
import sys
from pathlib import Path

import msgspec

from evolve.api.daemon import NotStarted, Server
from evolve.errors import LoopydError
from evolve.service.home import Home


def main(root: str, port: str) -> None:
    # The caller reaps this process and leaves no zombie, while the server lives on as nobody's child.
    if os.fork():
        os._exit(0)
    from evolve.api.server import serve

    try:
        serve(Home(Path(root)), int(port), lambda listening: _report(Server(os.getpid(), listening)))
    except LoopydError as error:
        _report(NotStarted(error.code, error.message, error.hint))


def _report(outcome: Server | NotStarted) -> None:
    """If the caller gave up waiting, the write fails, and that ends a server that nobody knows about."""
    os.write(sys.stdout.fileno(), msgspec.json.encode(outcome))
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())


if __name__ == "__main__":
    main(*sys.argv[1:])
