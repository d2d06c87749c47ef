"""Runs loopyd under strace, which can kill it or fail one of its calls."""

import ctypes
import os
import re
import subprocess
from pathlib import Path

from evolve.cli.main import run
from tests.forking import Pipe, fork
from tests.tools import require
from tests.world import Result

PR_SET_PTRACER = 0x59616D61


def traced(world, words, calls, inject=None, only=None):
    """Returns how it ended, and the lines of the trace. With `only`, just the calls on that file count."""
    stem = str(world.folder)
    strace = [require("strace"), "-o", f"{stem}.trace", "-e", f"trace={calls}"]
    strace += ["-e", f"inject={inject}"] if inject else []
    strace += ["-P", str(only)] if only else []
    ended, tracer_lives = Pipe(duplex=False)
    process = fork(world, _be_traced, strace, [str(word) for word in words], stem, tracer_lives)
    tracer_lives.close()
    process.join()
    with ended:
        ended.poll(None)  # The trace is whole once strace has gone.
    out, err, trace = (Path(f"{stem}.{name}").read_text() for name in ("out", "err", "trace"))
    return Result(process.exitcode, out, err), re.findall(r"^\w+\(.*", trace, re.MULTILINE)


def _be_traced(strace, words, stem, tracer_lives):
    for number, name in enumerate(("out", "err"), 1):
        os.dup2(os.open(f"{stem}.{name}", os.O_WRONLY | os.O_CREAT | os.O_TRUNC), number)
    libc = ctypes.CDLL(None)
    libc.prctl(PR_SET_PTRACER, ctypes.c_ulong(-1))  # Some systems let only an ancestor trace.
    os.sched_setaffinity(0, [libc.sched_getcpu()])  # The two take turns, and waking another core is slow.
    tracer = subprocess.Popen(
        [*strace, "-p", str(os.getpid())], stderr=subprocess.PIPE, pass_fds=[tracer_lives.fileno()]
    )
    said = tracer.stderr.readline()
    assert b"attached" in said, said
    os._exit(run(words))
