"""The entry point: sets the process up for one short command."""

import gc
import io
import os
import sys


def main() -> None:
    # Most of a command's time is imports, which make many objects and no garbage. So this comes before them.
    gc.set_threshold(100_000)
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # Closed by the caller. Its number must not go to one of our files.
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    from evolve.cli.main import run

    status = run(sys.argv[1:])
    # Every file is closed by now, and tearing the interpreter down would take a tenth of the run.
    os._exit(status)


if __name__ == "__main__":
    main()
