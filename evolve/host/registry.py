"""`registry.json`, and the lock that Loopy and we both take to write it or `scheduler.json`."""

import os
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path

from msgspec import Struct, to_builtins

from evolve.disk import read_file, remove_file, temporary_for, write_file
from evolve.errors import Unavailable
from evolve.host import documents
from evolve.host.processes import lock_holder

WAIT_SECONDS = 10
LOOP_ID = r"[A-Za-z0-9][A-Za-z0-9._-]{0,127}"


class Entry(Struct, frozen=True, rename="camel"):
    id: str
    path: str
    spec_hash: str
    target: str = "standalone"
    installed_at: int = 0
    scheduler_authority: str = "host"
    concurrency: int = 1
    missed_run_policy: str = "latest"
    host_schedule_detected: bool = False

    def __post_init__(self) -> None:
        if not is_loop_id(self.id):  # Ids become folder names.
            raise ValueError(f"a loop id must match {LOOP_ID}")


class Document(Struct):
    loops: list[Entry]


def is_loop_id(text: str) -> bool:
    return re.fullmatch(LOOP_ID, text) is not None


class Registry:
    def __init__(self, root: Path) -> None:
        self.path = root / "registry.json"
        self._lock = root / "registry.lock"

    def entries(self) -> Mapping[str, Entry]:
        content = read_file(self.path, documents.MAX_BYTES)
        return {} if content is None else _entries(self.path, content)

    def put(self, entry: Entry) -> None:
        """Adds the entry, or moves an existing one to its path and hash."""
        document = documents.load_for_edit(self.path)
        loops = document.setdefault("loops", [])
        existing = next((each for each in loops if each["id"] == entry.id), None)
        if existing is None:
            loops.append(to_builtins(entry))
            loops.sort(key=lambda each: each["id"])
        else:
            existing.update(path=entry.path, specHash=entry.spec_hash)
        documents.save(self.path, document)

    def remove(self, loop: str) -> None:
        document = documents.load_for_edit(self.path)
        document["loops"] = [each for each in document.get("loops", []) if each["id"] != loop]
        documents.save(self.path, document)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Needs the store's write lock, which keeps our own threads and processes apart."""
        temporary = temporary_for(self._lock)
        remove_file(temporary)
        try:
            # Linked into place, so that the lock is never seen empty.
            write_file(temporary, b"%d\n" % os.getpid(), durable=False)
            self._link(temporary)
        finally:
            with suppress(OSError):
                remove_file(temporary)
        try:
            yield
        finally:
            with suppress(OSError):  # The work is done, and the next writer sweeps up.
                remove_file(self._lock)

    def sweep(self) -> None:
        """Removes what a writer that died may have left."""
        remove_file(temporary_for(self.path))
        remove_file(temporary_for(self._lock))
        self._rival()

    def _link(self, temporary: Path) -> None:
        deadline = time.monotonic() + WAIT_SECONDS
        while True:
            with suppress(FileExistsError):
                os.link(temporary, self._lock)
                return
            holder = self._rival()
            if time.monotonic() > deadline:
                raise Unavailable(
                    "busy",
                    f"waited {WAIT_SECONDS} s for `{self._lock}`, which pid {holder} holds",
                    hint="try again when that process has finished",
                )
            time.sleep(0.005)

    def _rival(self) -> int | None:
        """Another live process that holds the lock. Any other lock file is removed."""
        seen = read_file(self._lock)
        if seen is None:
            return None
        if (holder := lock_holder(self._lock)) not in (None, os.getpid()):
            return holder
        if read_file(self._lock) == seen:  # Loopy may have replaced it meanwhile.
            remove_file(self._lock)
        return None


@lru_cache(maxsize=1)
def _entries(path: Path, content: bytes) -> Mapping[str, Entry]:
    return {entry.id: entry for entry in documents.decode(path, content, Document).loops}
