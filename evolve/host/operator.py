"""Loopy's own server, which shares the state root and the default port with ours."""

from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from evolve.errors import LoopydError
from evolve.host.documents import load
from evolve.host.processes import lock_holder


class Operator(Struct, frozen=True):
    pid: int
    port: int | None


class _Config(Struct):
    port: int


def running_operator(root: Path) -> Operator | None:
    """It only explains a message of ours, so a file that cannot be read is no error."""
    pid = config = None
    with suppress(OSError, LoopydError):
        pid = lock_holder(root / "operator.pid")
        config = load(root / "config.json", _Config) if pid else None
    return Operator(pid, config.port if config else None) if pid else None
