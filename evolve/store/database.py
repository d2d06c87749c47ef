"""Opens `audit.db`, for reading or for writing. Reading never changes it."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, nullcontext, suppress
from pathlib import Path

from evolve.errors import LoopydError, NotFound, Unavailable
from evolve.lifecycle.values import Caller
from evolve.store.schema import copy_in_memory, outstanding_migrations
from evolve.store.stream import Stream

BUSY_SECONDS = 5


class Database:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.path = root / "audit.db"
        self._idle: dict[str, list[tuple[int, sqlite3.Connection]]] = {}
        """By mode, the connections that wait to be used again, each with the inode that it has open."""

    def exists(self) -> bool:
        """The sqlite3 shell leaves an empty file where it finds none."""
        try:
            return self.path.stat().st_size > 0
        except FileNotFoundError:
            return False

    def require_exists(self) -> None:
        if not self.exists():
            self.require_no_history()
            hint = "check $LOOPY_OPERATOR_HOME, or restore a backup"
            raise NotFound("no-store", f"`{self.root}` has no audit.db", hint=hint)

    @contextmanager
    def kept_open(self) -> Iterator[None]:
        """For a server: reusing connections spares each request reading the schema, and a checkpoint."""
        self._idle = {"ro": [], "rw": []}
        try:
            yield
        finally:
            idle, self._idle = self._idle, {}
            # The writer goes last, so that its checkpoint leaves everything in the one file.
            # Taking the lock would make the folder again, if it has been moved away.
            with suppress(OSError, LoopydError), self.locked() if self.root.is_dir() else nullcontext():
                for _, connection in (*idle["ro"], *idle["rw"]):
                    connection.close()

    @contextmanager
    def reading(self) -> Iterator[Stream]:
        """One consistent snapshot. It waits for no writer.

        A store that does not exist yet reads as empty, and an older one as it will be once it is migrated.
        """
        if not self.exists():
            self.require_no_history()
            with closing(copy_in_memory()) as blank:
                yield Stream(blank)
            return
        with self._connection("ro") as connection:
            connection.execute("BEGIN")
            if outstanding_migrations(connection, self.path):
                with closing(copy_in_memory(connection)) as upgraded:
                    yield Stream(upgraded)
            else:
                yield Stream(connection)

    @contextmanager
    def writing(
        self, caller: Caller, tell: Callable[[str], None], meanwhile: Callable[[], None]
    ) -> Iterator[Stream]:
        """Holds the write lock until the connection is closed, because closing may checkpoint.

        An older database is migrated first, so that an upgrade stops neither cron nor a rollback.
        """
        with self.locked(meanwhile):
            if not self.exists():
                from evolve.store.migrate import create

                self.require_no_history()
                create(self.path)
            with self._connection("rw") as connection:
                if outstanding_migrations(connection, self.path):
                    from evolve.store.migrate import upgrade

                    _, backup = upgrade(connection, self.path, caller)
                    tell(f"upgraded `{self.path}` from an older loopyd; the backup is `{backup}`")
                yield Stream(connection)

    @contextmanager
    def locked(self, meanwhile: Callable[[], None] = lambda: None) -> Iterator[None]:
        from evolve.store.lock import write_lock

        self.require_owner()
        with write_lock(self.root, meanwhile):
            yield

    def connect(self, mode: str) -> sqlite3.Connection:
        connection = sqlite3.connect(
            f"{self.path.as_uri()}?mode={mode}",
            uri=True,
            timeout=BUSY_SECONDS,
            isolation_level=None,
            check_same_thread=False,
        )
        if mode == "rw":
            connection.execute("PRAGMA journal_mode = WAL")  # A restored backup is not yet.
            connection.execute("PRAGMA synchronous = FULL")
            connection.execute("PRAGMA fullfsync = ON")  # macOS: a plain fsync stops at the drive's cache.
        return connection

    def require_no_history(self) -> None:
        """An empty answer or a fresh start would silently drop the record, and every policy with it."""
        named = (self.root / "kept").exists() or any(self.root.glob("revisions/*/*/evidence.json"))
        if named and not self.exists():  # The first writer may have made both while we looked.
            raise Unavailable(
                "lost-database",
                f"`{self.path}` is gone, though the files that it named are still there",
                hint="restore a backup; or, to start a new history, move `kept` and `revisions` away",
            )

    def require_owner(self) -> None:
        """What root writes here is root's alone, and would lock the owner out."""
        for path in (self.path, self.root / "registry.json") if os.geteuid() == 0 else ():
            if path.exists() and (owner := path.stat().st_uid):
                hint = f"run loopyd as that user: `sudo -u '#{owner}' loopyd …`"
                raise Unavailable("other-owner", f"`{path}` belongs to uid {owner}, not to root", hint=hint)

    @contextmanager
    def _connection(self, mode: str) -> Iterator[sqlite3.Connection]:
        inode = self.path.stat().st_ino
        try:
            opened_on, connection = self._idle[mode].pop()
        except (KeyError, IndexError):
            opened_on, connection = inode, self.connect(mode)
        if opened_on != inode:  # A backup was put in its place.
            connection.close()
            connection = self.connect(mode)
        with ExitStack() as unless_reused:
            # An error may leave a query open, and its snapshot must not reach the next request.
            unless_reused.callback(connection.close)
            yield connection
            if (idle := self._idle.get(mode)) is not None:
                connection.rollback()
                idle.append((inode, connection))
                unless_reused.pop_all()
