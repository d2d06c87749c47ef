"""Runs one command, and turns whatever goes wrong into a message and an exit status."""

import sqlite3
import sys
from collections.abc import Sequence
from importlib import import_module

from evolve.cli.output import complain, explain
from evolve.cli.parsing import parse
from evolve.errors import LoopydError, trouble

INTERRUPTED, BROKEN_PIPE = 130, 141


def run(argv: Sequence[str]) -> int:
    error_status = 1
    try:
        try:
            command, arguments = parse(argv)
            error_status, (module, function) = command.error_status, command.handler.split(":")
            return getattr(import_module(f"evolve.cli.{module}"), function)(arguments) or 0
        finally:
            sys.stdout.flush()
    except SystemExit as leaving:  # Help, the version, or a wrong flag.
        return int(leaving.code or 0)
    except KeyboardInterrupt:
        complain("interrupted; `loopyd list` shows anything that was left half done")
        return INTERRUPTED
    except BrokenPipeError:
        return BROKEN_PIPE
    except LoopydError as error:
        explain(error)
    except (OSError, sqlite3.Error) as error:
        explain(trouble(error))
    return error_status
