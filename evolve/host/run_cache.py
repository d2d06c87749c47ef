"""Remembers what journals said, so that each is read once. Deleting the cache loses nothing but time."""

import os
import time
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import msgspec

from evolve import __version__
from evolve.disk import make_folder, read_file, write_file
from evolve.hashing import digest
from evolve.host import journal
from evolve.host.journal import Reading
from evolve.host.run_directory import ABSENT, FOLDER, RunDirectory, RunFolder, Version, version

WORTH_KEEPING = 1 << 20
"""Reading fewer bytes than this again is as quick as a cache."""
COST_OF_A_FILE = 8 << 10
"""Opening a file takes about as long as checking this many bytes."""

T = TypeVar("T")


class RunCache:
    """For one directory of runs. An entry holds only for the versions of the files that it came from."""

    def __init__(self, folder: Path | None, directory: RunDirectory) -> None:
        self.directory = directory
        self.key = journal.journal_key()
        name = digest(repr((__version__, directory.path, self.key)).encode())
        self._path = folder / name if folder else None
        self._began = time.clock_gettime_ns(time.CLOCK_REALTIME)
        self._unsaved_bytes = 0

    @cached_property
    def _readings(self) -> dict[str, tuple[Version, Version, msgspec.Raw]]:
        return self._load(".readings", dict[str, tuple[Version, Version, msgspec.Raw]]) or {}

    def reading(self, run: RunFolder) -> Reading:
        # Versions come first, so that a file which changes while it is read is read again next time.
        events = version(f"{run.folder}/{journal.EVENTS}")
        meta = version(f"{run.folder}/{journal.META}")
        known = self._readings.get(run.id)
        if known and known[:2] == (events, meta):
            with suppress(msgspec.DecodeError):
                return _decode_reading(known[2])
        try:
            reading = journal.read(run.folder, run.id, self.key)
        except OSError:  # It may pass, or be this user's alone.
            return journal.unreadable(run.folder, run.id, self.key)
        if events != ABSENT and self._is_at_rest(events[0]) and self._is_at_rest(meta[0]):
            self._readings[run.id] = (events, meta, msgspec.Raw(msgspec.msgpack.encode(reading)))
            self._unsaved_bytes += COST_OF_A_FILE + events[2]
        return reading

    def save_readings(self) -> None:
        if self._unsaved_bytes >= WORTH_KEEPING:
            runs = (RunFolder(self.directory, name) for name in self.directory.names)
            self._save(".readings", {run.id: kept for run in runs if (kept := self._readings.get(run.id))})
            self._unsaved_bytes = 0

    @cached_property
    def not_known_over(self) -> list[str]:
        """Leaves out the runs that were over and unlocked when last seen, at one `stat` each.

        Loopy writes to a run only under a lock file in its folder, and making that file changes the folder.
        """
        if not (self.directory.names and (over := self._over)):
            return self.directory.names
        return [name for name, changed in self._folders() if over.get(name) != changed]

    def save_over(self, names: Collection[str]) -> None:
        """The times of their folders must have been taken before those runs were read."""
        found = {name: at for name, at in self._folders() if name in names and at and self._is_at_rest(at)}
        if len(found) * COST_OF_A_FILE >= WORTH_KEEPING:
            known = {name: at for name, at in self._folders() if self._over.get(name) == at}
            self._save(".finished", known | found)

    @cached_property
    def _over(self) -> dict[str, int]:
        """By run, the ctime at which its folder held no lock and a run that will not go on."""
        return self._load(".finished", dict[str, int]) or {}

    def _folders(self) -> Iterator[tuple[str, int]]:
        return zip(self.directory.names, self.directory.times(FOLDER).changed, strict=True)

    def _is_at_rest(self, ctime: int) -> bool:
        """File times move in ticks, and a second write within one would leave the version as it is."""
        tick = 20_000_000 if ctime % 10**9 else 2 * 10**9
        return ctime + tick < self._began

    def _load(self, suffix: str, shape: type[T]) -> T | None:
        with suppress(OSError, msgspec.DecodeError):
            if self._path and (content := read_file(self._path.with_suffix(suffix))):
                return msgspec.msgpack.decode(content, type=shape)
        return None

    def _save(self, suffix: str, entries: object) -> None:
        if self._path is None:
            return
        # Readers write the cache, and hold no lock.
        draft = self._path.with_suffix(f".{os.urandom(8).hex()}")
        with suppress(OSError):
            try:
                make_folder(draft.parent, durable=False)
                write_file(draft, msgspec.msgpack.encode(entries), durable=False)
                draft.replace(self._path.with_suffix(suffix))
            finally:
                draft.unlink(missing_ok=True)


_decode_reading = msgspec.msgpack.Decoder(Reading).decode
