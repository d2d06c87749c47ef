"""The few things that we do to a run's folder. None of them touches its journal."""

import errno
from pathlib import Path

import msgspec

from evolve.disk import Access, read_file, remove_file, replace_file, sync
from evolve.host.run_directory import RETIRED

STOP_REQUEST = "stop-request.json"


def retired_folder(run: Path, intent: int) -> Path:
    return run.parent.parent / RETIRED / f"{run.name}-{intent}"


def move_run(source: Path, destination: Path) -> None:
    shelf = destination.parent
    if shelf.is_symlink():  # The loop's own user could have left it, to make us write elsewhere.
        raise OSError(errno.ELOOP, "is a symbolic link", str(shelf))
    shelf.mkdir(mode=source.parent.stat().st_mode & 0o777, exist_ok=True)
    source.rename(destination)
    for folder in (shelf.parent, shelf, source.parent):
        sync(folder)


def request_stop(run: Path, actor: str, reason: str, at: int) -> None:
    """Loopy's own request, which a run heeds once it has finished an iteration. An earlier one stands."""
    if not (run / STOP_REQUEST).exists():
        request = {"version": 1, "runId": run.name, "requestedAt": at, "actor": actor, "reason": reason}
        replace_file(run / STOP_REQUEST, msgspec.json.encode(request), Access(0o644))


def cancel_stop(run: Path, reason_starts: str) -> None:
    """Takes back a request of ours that the run has not met yet."""
    ours = b'"reason":' + msgspec.json.encode(reason_starts)[:-1]
    if ours in (read_file(run / STOP_REQUEST, 1 << 20) or b""):
        remove_file(run / STOP_REQUEST)


def break_lock(lock: Path, seq: int) -> None:
    """Renamed and not deleted, so that it stays as evidence, whatever kind of file it is."""
    lock.rename(lock.with_name(f"{lock.name}.broken-{seq}"))
