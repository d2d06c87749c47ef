"""Copies the store while writers run.

The long part is done outside the lock, on a store that is still changing. The events of that time then say
which files came and went, and only those are put right under the lock, as the database's snapshot is taken.
"""

import os
from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path

from evolve.disk import make_folder
from evolve.errors import BadInput, cause_of
from evolve.lifecycle import events as ev
from evolve.lifecycle.values import encodable
from evolve.service.home import Home
from evolve.service.records import Record
from evolve.store.backlog import still_to_go
from evolve.store.files import NOTE, named_by
from evolve.store.snapshot import FileCopier, copy_database
from evolve.store.stream import Stream
from evolve.store.webhooks import WebhookFiles

REWRITTEN = (
    "registry.json",
    "scheduler.json",
    "config.json",
    "token",
    "operator-events.jsonl",
    NOTE,
    "revisions/*/active.json",
)
WRITTEN_ONCE = ("revisions", "kept")
"""Nothing else is copied: caches and claims are disposable, and a restored copy must not post to webhooks."""


class Backup(Record, frozen=True):
    path: str
    events: int
    files: int
    notices: tuple[str, ...] = ()


def backup(home: Home, folder: Path, progress: Callable[[int, int], None]) -> Backup:
    """The copy is a state root. Its database comes last, so half a backup is never taken for one."""
    home.database.require_exists()
    folder = _made_empty(home, folder)
    copier = FileCopier(home.root, folder)
    with closing(home.database.connect("ro")) as connection:
        stream = Stream(connection)
        with home.database.locked():
            note = home.files.unnamed()  # A writer that died may have left an event's files half done.
            settled = note.seq - 1 if note and note.seq else stream.head()[0]
            redacted = still_to_go(home.files)
        copier.copy_trees(WRITTEN_ONCE, progress)
        copier.remove(redacted)
        with home.database.locked():
            connection.execute("BEGIN")
            events = stream.head()[0]
            _catch_up(copier, stream.events("seq > ?", settled))
        copier.sync()
        copy_database(connection, folder / home.database.path.name)
    left_out = ("webhooks' URLs and keys are left out: after a restore, add them again",)
    return Backup(
        str(folder), events, len(copier.copied), left_out if WebhookFiles(home.root).exist() else ()
    )


def _catch_up(copier: FileCopier, events: Iterable[ev.Event]) -> None:
    for event in events:
        if isinstance(event.fact, ev.Redacted | ev.Discarded):
            copier.remove(event.fact.files)
        for name in named_by(event):
            copier.copy(name)
    for pattern in REWRITTEN:
        for path in copier.source.glob(pattern):
            if path.is_file():
                copier.copy(str(path.relative_to(copier.source)))


def _made_empty(home: Home, given: Path) -> Path:
    folder = Path(encodable("path", os.path.realpath(given)))
    if folder.is_relative_to(os.path.realpath(home.root)):
        hint = "name a folder elsewhere"
        raise BadInput("bad-backup", "a backup cannot be inside the state root", hint=hint)
    try:
        taken = bool(os.listdir(folder))
    except FileNotFoundError:
        taken = False
    except OSError as error:
        raise BadInput(
            "bad-backup", f"cannot back up there: {cause_of(error)}", hint="name a new folder"
        ) from None
    if taken:
        raise BadInput("bad-backup", f"`{folder}` is not an empty folder", hint="name a new folder")
    make_folder(folder)
    folder.chmod(0o700)
    return folder
