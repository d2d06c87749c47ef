"""What can be told about other programs: where one is, and whether the one that a lock names holds it."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from evolve.disk import read_file

MAX_PID = 2**31 - 1
START_SLACK_SECONDS = 2
"""File times and start times are both coarse, and a doubt must count as alive."""
JAVASCRIPT = ("node", "nodejs", "bun", "deno")


def is_holder(pid: int, file: os.stat_result) -> bool:
    """False for a dead pid, and for one that another program has been given since the file was written."""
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
        if process.status() == psutil.STATUS_ZOMBIE:
            return False
        # A start time moves with the clock and a file's time does not, so a late start alone proves nothing.
        started_later = process.create_time() > max(file.st_mtime, file.st_ctime) + START_SLACK_SECONDS
        return not started_later or may_be_loopy(pid, file.st_uid)
    except psutil.NoSuchProcess:
        return False
    except psutil.Error:  # The system hides it from us, so the signal's answer stands.
        return True


def may_be_loopy(pid: int, writer: int) -> bool:
    """Whether this process could have written its pid into a file that belongs to the uid `writer`."""
    import psutil

    try:
        process = psutil.Process(pid)
        if process.uids().effective not in (writer, 0):
            return False
        names = [process.name(), *process.cmdline()[:1]]
        with suppress(psutil.AccessDenied):
            names.append(process.exe())
    except psutil.NoSuchProcess:
        return False
    except psutil.Error:
        return True
    return any(os.path.basename(name).startswith(JAVASCRIPT) for name in names)


def works_in(pid: int, folder: str) -> bool:
    import psutil

    with suppress(psutil.Error):
        return Path(psutil.Process(pid).cwd()).is_relative_to(folder)
    return False


def lock_holder(path: Path | str) -> int | None:
    """The live pid in a lock file."""
    try:
        status = os.stat(path)
    except (FileNotFoundError, NotADirectoryError):
        return None
    digits = re.search(rb"-?\d{1,12}", read_file(path, 4096) or b"")
    return int(digits[0]) if digits and is_holder(int(digits[0]), status) else None


def inheritors(path: Path, descriptor: int) -> list[int]:
    """Those that were started with this file open under that number, as far as we may look."""
    import psutil

    found, wanted = [], (os.path.realpath(path), descriptor)
    since = path.stat().st_mtime - START_SLACK_SECONDS
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.pid != os.getpid() and process.create_time() >= since:
                # One that has it open only to read is looking whether it is held.
                files = (file for file in process.open_files() if getattr(file, "mode", None) != "r")
                found += [process.pid for file in files if (file.path, file.fd) == wanted]
    return found


def find_program(name: str, first: Iterable[str | Path] = ()) -> str | None:
    """Its absolute path, in `first` or on PATH. `shutil.which` would load three compression libraries."""
    paths = (os.path.abspath(os.path.join(folder, name)) for folder in (*first, *os.get_exec_path()))
    return next((path for path in paths if os.path.isfile(path) and os.access(path, os.X_OK)), None)
