"""`registry.json`: which loops there are, where, and on which spec."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from msgspec import Struct

from evolve.disk import read_file
from evolve.host import documents
from evolve.host.lock import RegistryLock

LOOP_ID = r"[A-Za-z0-9][A-Za-z0-9._-]{0,127}"

Fields = dict[str, Any]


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


class RegistryFile(Struct):
    loops: list[Entry]


def is_loop_id(text: str) -> bool:
    return re.fullmatch(LOOP_ID, text) is not None


class Registry:
    def __init__(self, root: Path) -> None:
        self.path = root / "registry.json"
        self.lock = RegistryLock(root)

    def entries(self) -> Mapping[str, Entry]:
        content = read_file(self.path, documents.MAX_BYTES)
        return {} if content is None else _entries(self.path, content)

    def edit(self, loop: str, change: Callable[[Fields | None], Fields | None]) -> None:
        """Replaces the loop's entry with what `change` makes of it. None is no entry."""

        def edit_loops(document: Fields) -> None:
            loops = {each["id"]: each for each in document.get("loops", [])}
            if (entry := change(loops.get(loop))) != loops.get(loop):
                document["loops"] = [each for _, each in sorted((loops | {loop: entry}).items()) if each]

        self.lock.edit(self.path, edit_loops)

    def set_authority(self, loop: str, authority: str) -> None:
        self.edit(loop, lambda entry: entry and entry | {"schedulerAuthority": authority})


@lru_cache(maxsize=1)
def _entries(path: Path, content: bytes) -> Mapping[str, Entry]:
    return {entry.id: entry for entry in documents.decode(path, content, RegistryFile).loops}
