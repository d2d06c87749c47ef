"""Real processes with loopyd already imported. Starting Python would be most of the cost of each."""

import multiprocessing
import os
import sys

from evolve.cli.table import COMMANDS

LAZY = ("api.background", "api.server", "service.orders", "host.building", "store.lock", "store.migrate")

_context = multiprocessing.get_context("forkserver")
_modules = (*(f"cli.{command.handler.split(':')[0]}" for command in COMMANDS), *LAZY)
_context.set_forkserver_preload(
    ["tests.tracing", "tests.serving", "psutil", *(f"evolve.{name}" for name in _modules)]
)

Pipe = _context.Pipe


def fork(world, function, *arguments):
    process = _context.Process(target=_begin, args=(dict(os.environ | world.env), function, arguments))
    process.start()
    return process


def _begin(environment, function, arguments):
    os.environ.clear()
    os.environ.update(environment)
    sys.dont_write_bytecode = True  # Python renames bytecode into place, which would shift a count of calls.
    function(*arguments)
