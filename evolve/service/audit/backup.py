"""Copies the store while writers run."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from evolve.disk import make_folder, read_file, sync, write_file
from evolve.errors import BadInput, Unavailable
from evolve.lifecycle.values import encodable
from evolve.service.home import Home
from evolve.service.records import Record
from evolve.store.files import NOTE
from evolve.store.snapshot import copy_database
from evolve.store.stream import Stream

REWRITTEN = (
    "registry.json",
    "scheduler.json",
    "config.json",
    "token",
    "operator-events.jsonl",
    NOTE,
    "revisions/*/active.json",
)
WRITTEN_ONCE = ("revisions/*/*/*", "kept/*/*")


class Backup(Record, frozen=True):
    path: str
    events: int
    files: int


def backup(home: Home, folder: Path, progress: Callable[[int, int], None]) -> Backup:
    """The copy is a state root. Its database comes last, so half a backup is never taken for one."""
    folder = Path(encodable("path", str(folder.resolve())))
    home.database.require_exists()
    if folder.is_relative_to(home.root.resolve()):
        raise BadInput(
            "bad-backup", "a backup cannot be inside the state root", hint="name a folder elsewhere"
        )
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        raise BadInput("bad-backup", f"`{folder}` is not an empty folder", hint="name a new folder")
    make_folder(folder)
    folder.chmod(0o700)

    with closing(home.database.connect("ro")) as connection:
        # The lock is held only to fix the moment; the long copying happens outside it.
        with home.database.locked():
            connection.execute("BEGIN")
            events = Stream(connection).head()[0]
            rewritten = {path: read_file(path) for path in _matching(home, REWRITTEN)}
            paths = [*rewritten, *_matching(home, WRITTEN_ONCE)]
        copies = [folder / path.relative_to(home.root) for path in paths]
        for done, (path, copy) in enumerate(zip(paths, copies, strict=True)):
            content = rewritten[path] if path in rewritten else read_file(path)
            if content is None:
                raise Unavailable("backup-overtaken", f"`{path}` was removed meanwhile", hint="back up again")
            make_folder(copy.parent, durable=False)
            write_file(copy, content, durable=False)
            progress(done, len(paths))
        for path in {
            *copies,
            *(parent for copy in copies for parent in copy.parents if parent.is_relative_to(folder)),
        }:
            sync(path)
        copy_database(connection, folder / home.database.path.name)
    return Backup(str(folder), events, len(paths))


def _matching(home: Home, patterns: tuple[str, ...]) -> list[Path]:
    return [path for pattern in patterns for path in home.root.glob(pattern) if path.is_file()]
