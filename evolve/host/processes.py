"""Whether the process that a lock or a claim names still holds it."""

import os
import re
from pathlib import Path

from evolve.disk import read_file

MAX_PID = 2**31 - 1
START_SLACK_SECONDS = 2
"""File times and start times are both coarse, and a doubt must count as alive."""


def is_holder(pid: int, written_at: float) -> bool:
    """False for a dead pid, and for a reused one: a process that started after the file was written."""
    if not 0 < pid <= MAX_PID:
        return False
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    except PermissionError:
        pass
    import psutil

    try:
        process = psutil.Process(pid)
        return (
            process.status() != psutil.STATUS_ZOMBIE
            and process.create_time() <= written_at + START_SLACK_SECONDS
        )
    except psutil.ZombieProcess:
        return False
    except psutil.Error:  # The system hides it from us, so the signal's answer stands.
        return True


def lock_holder(path: Path | str) -> int | None:
    """The live pid in a lock file."""
    try:
        written_at = os.stat(path).st_mtime
    except (FileNotFoundError, NotADirectoryError):
        return None
    digits = re.search(rb"-?\d{1,12}", read_file(path, 4096) or b"")
    return int(digits[0]) if digits and is_holder(int(digits[0]), written_at) else None
