"""Runs a host's command under `exec`: attached to our streams and signals, and holding our claim."""

import os
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import psutil

ENDING = (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM)
FORWARDED = (*ENDING, signal.SIGUSR1, signal.SIGUSR2)
FROM_KEYBOARD = (signal.SIGINT, signal.SIGQUIT)


def run_attached(argv: Sequence[str], folder: str, claim: int) -> int:
    """Returns the exit status as a shell would give it. The command inherits the descriptor `claim`."""
    child: subprocess.Popen[bytes] | None = None
    early: list[int] = []
    workers: dict[psutil.Process, int] = {}

    def forward(number: int, _frame: object) -> None:
        if child is None:
            early.append(number)
        elif number not in FROM_KEYBOARD or not _owns_terminal():  # The terminal signals the child itself.
            workers.update(dict.fromkeys(_descendants(child.pid) if number in ENDING else (), number))
            child.send_signal(number)

    # A signal that we were told to ignore, as under nohup, stays ignored in the child.
    heeded = [number for number in FORWARDED if signal.getsignal(number) is not signal.SIG_IGN]
    previous = {number: signal.signal(number, forward) for number in heeded}
    try:
        os.set_inheritable(claim, True)
        child = subprocess.Popen(argv, cwd=folder, env=os.environ | {"PWD": folder}, close_fds=False)
        for number in early:
            child.send_signal(number)
        child.wait()
        _signal_orphans(workers)
        return exit_status(child)
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


def exit_status(child: subprocess.Popen[bytes]) -> int:
    return child.returncode if child.returncode >= 0 else 128 - child.returncode


def _descendants(pid: int) -> "list[psutil.Process]":
    import psutil

    with suppress(psutil.Error):
        return psutil.Process(pid).children(recursive=True)
    return []


def _signal_orphans(workers: "dict[psutil.Process, int]") -> None:
    """A wrapper script dies of a signal without passing it on, though it was meant for the work."""
    for worker, number in workers.items():
        import psutil

        with suppress(psutil.Error):
            worker.send_signal(number)


def _owns_terminal() -> bool:
    with suppress(OSError):
        return os.tcgetpgrp(0) == os.getpgrp()
    return False
