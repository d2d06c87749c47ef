"""An artifact's runs. Asking about all of them costs a `stat` or two each; few journals are ever read."""

import os
import re
from collections.abc import Iterator
from functools import lru_cache
from heapq import nlargest

from msgspec.structs import replace

from evolve.comparator.runs import RECENT_RUNS, Runs, RunSummary, Unfinished
from evolve.host import journal
from evolve.host.processes import lock_holder

SHORTLIST = 20
"""File times choose this many runs. Copying upsets those, so the journals' own times then order them."""


class RunFolders:
    def __init__(self, artifact: str) -> None:
        self._root = f"{artifact}/.loopy/runs"
        self._key = journal.journal_key()
        try:
            with os.scandir(self._root) as entries:
                self.names = [entry.name for entry in entries if entry.is_dir()]
        except (FileNotFoundError, NotADirectoryError):
            self.names = []

    def running(self) -> Iterator[tuple[str, int]]:
        """Each run whose lock has a live holder, with that pid."""
        for name in self.names:
            if pid := lock_holder(f"{self._root}/{name}/lock"):
                yield _run_id(name), pid

    def evidence(self, *, count_unfinished: bool = False) -> Runs:
        shortlist = nlargest(SHORTLIST, ((self._written_at(name), name) for name in self.names))
        recent = nlargest(RECENT_RUNS, shortlist, key=lambda each: self._recency(*each))
        summaries = tuple(self._with_lock(name) for _, name in recent)
        return Runs(summaries, len(self.names), self.unfinished() if count_unfinished else None)

    def unfinished(self) -> Unfinished:
        doubtful = (
            name for name in self.names if not journal.plainly_ended(f"{self._root}/{name}", self._key)
        )
        resumable = [summary for summary in map(self.summary, doubtful) if summary.resumable]
        return Unfinished(len(resumable), sum(summary.mid_iteration for summary in resumable))

    def summary(self, name: str) -> RunSummary:
        folder = f"{self._root}/{name}"
        versions = (_version(f"{folder}/{journal.EVENTS}"), _version(f"{folder}/{journal.META}"))
        return _summary(folder, _run_id(name), self._key, versions)

    def _with_lock(self, name: str) -> RunSummary:
        summary = self.summary(name)
        return replace(summary, integrity="locked") if lock_holder(f"{self._root}/{name}/lock") else summary

    def _written_at(self, name: str) -> int:
        folder = f"{self._root}/{name}"
        return (_version(f"{folder}/{journal.EVENTS}") or _version(folder) or (0,))[0]

    def _recency(self, written_at: int, name: str) -> tuple[float, int, str]:
        updated_at = journal.amount(journal.read_meta(f"{self._root}/{name}").get("updatedAt"))
        run_10_after_run_9 = re.sub(r"\d+", lambda digits: digits[0].zfill(20), name)
        return updated_at or written_at / 1e6, written_at, run_10_after_run_9


@lru_cache(maxsize=20_000)
def _summary(folder: str, run_id: str, key: bytes | None, _versions: object) -> RunSummary:
    return journal.summarize(folder, run_id, key)


def _version(path: str) -> tuple[int, int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size


def _run_id(name: str) -> str:
    return os.fsencode(name).decode(errors="backslashreplace")
