"""Runs the host's commands: a rebuild under a time limit, and a loop's own run."""

import os
import signal
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress

from evolve.errors import Refused

OUTPUT_TAIL_BYTES = 2000
FORWARDED = (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM, signal.SIGUSR1, signal.SIGUSR2)
FROM_KEYBOARD = (signal.SIGINT, signal.SIGQUIT)


def run_limited(command: str, folder: str, seconds: int, started: Callable[[int], None]) -> None:
    """Raises unless the command succeeds in time. The end of its output goes with the error."""
    # A file and not a pipe, so that neither endless output nor a lingering grandchild can hold us up.
    with tempfile.TemporaryFile() as output:
        child = subprocess.Popen(
            command,
            shell=True,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
        try:
            started(child.pid)
            if child.wait(seconds) == 0:
                return
            cause = f"the command exited with status {_exit_status(child)}"
        except subprocess.TimeoutExpired:
            cause = f"the command was stopped at its time limit of {seconds} s"
        finally:
            if child.poll() is None:
                os.killpg(child.pid, signal.SIGKILL)
                child.wait()
        output.seek(max(0, output.seek(0, os.SEEK_END) - OUTPUT_TAIL_BYTES))
        raise Refused("command-failed", cause, details=output.read().decode(errors="replace").splitlines())


def run_attached(argv: Sequence[str], folder: str, started: Callable[[int], None]) -> int:
    """Shares our streams and passes on our signals. Returns the exit status as a shell would give it."""
    child: subprocess.Popen[bytes] | None = None
    early: list[int] = []

    def forward(number: int, _frame: object) -> None:
        if child is None:
            early.append(number)
        elif number not in FROM_KEYBOARD or not _owns_terminal():  # The terminal signals the child itself.
            child.send_signal(number)

    # A signal that we were told to ignore, as under nohup, stays ignored in the child.
    heeded = [number for number in FORWARDED if signal.getsignal(number) is not signal.SIG_IGN]
    previous = {number: signal.signal(number, forward) for number in heeded}
    try:
        child = subprocess.Popen(argv, cwd=folder, env=os.environ | {"PWD": folder}, close_fds=False)
        for number in early:
            child.send_signal(number)
        started(child.pid)
        child.wait()
        return _exit_status(child)
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


def _exit_status(child: subprocess.Popen[bytes]) -> int:
    return child.returncode if child.returncode >= 0 else 128 - child.returncode


def _owns_terminal() -> bool:
    with suppress(OSError):
        return os.tcgetpgrp(0) == os.getpgrp()
    return False
