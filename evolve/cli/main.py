"""The entry point: runs one command, and turns whatever goes wrong into a message and an exit status."""

import gc
import io
import os
import sqlite3
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from evolve.cli.output import complain, explain
from evolve.cli.parsing import parse
from evolve.errors import LoopydError, trouble

INTERRUPTED, BROKEN_PIPE = 130, 141


def main() -> NoReturn:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # Closed by the caller. Its number must not go to one of our files.
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Most of a command's time is imports, which make many objects and no garbage.
    gc.set_threshold(50_000)
    status = run(sys.argv[1:])
    # Every file is closed by now, and tearing the interpreter down would take a tenth of the run.
    os._exit(status)


def run(argv: Sequence[str]) -> int:
    command, arguments = parse(argv)
    module, function = command.handler.split(":")
    try:
        try:
            return getattr(import_module(f"evolve.cli.{module}"), function)(arguments) or 0
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        complain("interrupted; `loopyd list` shows anything that was left half done")
        return INTERRUPTED
    except BrokenPipeError:
        return BROKEN_PIPE
    except LoopydError as error:
        explain(error)
    except (OSError, sqlite3.Error) as error:
        explain(trouble(error))
    return command.error_status
