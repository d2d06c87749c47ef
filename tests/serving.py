"""A real server, as `up --background` runs it."""

import os
from contextlib import contextmanager

from evolve.api import daemon
from evolve.api.background import Log
from evolve.api.server import serve
from evolve.disk import make_folder
from evolve.service.home import Home
from tests.forking import Pipe, fork


@contextmanager
def serving(world):
    """On a free port."""
    listening, tell = Pipe(duplex=False)
    process = fork(world, _serve, world.root, tell)
    tell.close()
    try:
        with listening:
            port = listening.recv()
        yield daemon.Server(process.pid, port)
    finally:
        daemon.stop(world.home)
        process.join()


def _serve(root, tell):
    home = Home(root)
    make_folder(root)
    with daemon.open_log(home) as log:
        os.dup2(log.fileno(), 2)
    serve(home, 0, tell.send, Log(home))
