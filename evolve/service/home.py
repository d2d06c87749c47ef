"""A state root, and who is using it."""

import os
import pwd
import threading
import time
from collections.abc import Callable
from pathlib import Path

from evolve.errors import Unavailable
from evolve.host.registry import Registry
from evolve.host.scheduler import Scheduler
from evolve.lifecycle.values import MAX_NAME, Caller, Role, encodable, stated
from evolve.store.database import Database
from evolve.store.files import Files
from evolve.store.pending import PendingCounts

HOME_VARIABLE = "LOOPY_OPERATOR_HOME"


class Home:
    def __init__(self, root: Path, tell: Callable[[str], None] = lambda _news: None) -> None:
        """`tell` hears of what was done in passing, such as a recovery."""
        self.root = root.absolute()
        self.tell = tell
        self.stopping = threading.Event()
        """Set by a server that was told to stop."""
        encodable("state root's path", str(self.root))
        self.database = Database(self.root)
        self.files = Files(self.root)
        self.pending = PendingCounts()
        self.registry = Registry(self.root)
        self.scheduler = Scheduler(self.root)

    def require_not_stopping(self) -> None:
        """For whatever waits and has changed nothing yet. Work that has begun is finished."""
        if self.stopping.is_set():
            message = "the server is stopping, so nothing was done"
            raise Unavailable("stopping", message, hint="ask again once it is up, or use the command line")

    @classmethod
    def from_environment(cls) -> "Home":
        return cls(default_root())


def default_root() -> Path:
    return Path(os.path.expanduser(os.environ.get(HOME_VARIABLE) or "~/.loopy/operator"))


def identify(actor: str | None, surface: str, role: Role = "approver") -> Caller:
    """The OS user comes from the uid, not from variables that the caller can set."""
    try:
        os_user = pwd.getpwuid(os.getuid()).pw_name
    except KeyError:
        os_user = f"uid-{os.getuid()}"
    return Caller(os_user if actor is None else stated("actor", actor, MAX_NAME), os_user, surface, role)


def now() -> int:
    return time.time_ns() // 1_000_000
