"""Real processes with loopyd already imported. Starting Python would be most of the cost of each."""

import multiprocessing
import os
import pkgutil
import sys

import evolve

_context = multiprocessing.get_context("forkserver")
_modules = (each.name for each in pkgutil.walk_packages(evolve.__path__, "evolve."))
_context.set_forkserver_preload(
    # The MCP SDK is large, and would make every fork slower.
    ["tests.tracing", "tests.serving", "psutil", *(name for name in _modules if ".agents" not in name)]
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
