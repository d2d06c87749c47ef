"""Runs loopyd under strace, hundreds of times. Each process is forked with loopyd already imported."""

import ctypes
import multiprocessing
import os
import re
import subprocess
import sys
from pathlib import Path

from evolve.cli.main import run
from evolve.cli.table import COMMANDS
from tests.tools import require
from tests.world import Result

PR_SET_PTRACER = 0x59616D61
LAZY = [
    "evolve.service.orders",
    "evolve.host.building",
    "evolve.store.lock",
    "evolve.store.migrate",
    "psutil",
]

_forking = multiprocessing.get_context("forkserver")
_handlers = (f"evolve.cli.{command.handler.split(':')[0]}" for command in COMMANDS)
_forking.set_forkserver_preload([__name__, *_handlers, *LAZY])


def traced(world, words, calls, inject=None):
    """Returns how it ended, and the lines of the trace."""
    stem = str(world.folder)
    strace = [require("strace"), "-o", f"{stem}.trace", "-e", f"trace={calls}"]
    strace += ["-e", f"inject={inject}"] if inject else []
    ended, tracer_lives = _forking.Pipe(duplex=False)
    arguments = (strace, [str(word) for word in words], dict(os.environ | world.env), stem, tracer_lives)
    process = _forking.Process(target=_be_traced, args=arguments)
    process.start()
    tracer_lives.close()
    process.join()
    with ended:
        ended.poll(None)  # The trace is whole once strace has gone.
    out, err, trace = (Path(f"{stem}.{name}").read_text() for name in ("out", "err", "trace"))
    return Result(process.exitcode, out, err), re.findall(r"^\w+\(.*", trace, re.MULTILINE)


def _be_traced(strace, words, environment, stem, tracer_lives):
    os.environ.clear()
    os.environ.update(environment)
    sys.dont_write_bytecode = True  # Python renames bytecode into place, which would shift the counts.
    for number, name in enumerate(("out", "err"), 1):
        os.dup2(os.open(f"{stem}.{name}", os.O_WRONLY | os.O_CREAT | os.O_TRUNC), number)
    ctypes.CDLL(None).prctl(PR_SET_PTRACER, ctypes.c_ulong(-1))  # Some systems let only an ancestor trace.
    tracer = subprocess.Popen(
        [*strace, "-p", str(os.getpid())], stderr=subprocess.PIPE, pass_fds=[tracer_lives.fileno()]
    )
    said = tracer.stderr.readline()
    assert b"attached" in said, said
    os._exit(run(words))
