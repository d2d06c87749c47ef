"""A loop's runs, wherever Loopy put them. Few journals are ever read, and none of them twice."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from heapq import nlargest
from itertools import islice
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from evolve.comparator.runs import RECENT_RUNS, Runs, RunSummary, Unfinished
from evolve.host import journal
from evolve.host.artifact import Artifact
from evolve.host.journal import EVENTS, Reading
from evolve.host.processes import lock_holder
from evolve.host.progress import amount
from evolve.host.run_cache import RunCache
from evolve.host.run_directory import (
    ABSENT,
    DEFAULT_RUN,
    FOLDER,
    LOCK,
    LOOPC,
    RETIRED,
    RunDirectory,
    RunFolder,
    run_directories,
    version,
)
from evolve.host.unfinished import in_trouble, resumable_in

SHORTLIST = 20
"""File times choose this many runs. Copying upsets those, so the journals' own times then order them."""
FILE_TIME_SLACK_MS = 2000


class LiveRun(Struct, frozen=True):
    run_id: str
    pid: int
    lock: Path


class RunFolders:
    """One look at the runs: each directory is listed once, so make a new one to look again."""

    def __init__(self, artifact: str, cache: Path | None = None) -> None:
        self._artifact = Artifact(artifact)
        self._cache_folder = cache
        self._caches: dict[RunDirectory, RunCache] = {}

    @cached_property
    def _directories(self) -> list[RunDirectory]:
        return run_directories(self._artifact)

    def folder_of(self, run_id: str) -> Path | None:
        """The id is only compared with those of the runs, so it can lead nowhere else."""
        return next((Path(run.folder) for run in self._all() if run.id == run_id), None)

    def running(self) -> Iterator[LiveRun]:
        """Each run whose lock has a live holder. Raises OSError where it cannot tell."""
        for directory in self._directories:
            for name in directory.having(LOCK, among=self._cache(directory).not_known_over):
                run = RunFolder(directory, name)
                if pid := lock_holder(lock := Path(run.folder, LOCK)):
                    yield LiveRun(run.id, pid, lock)

    def having(self, file: str) -> list[Path]:
        """The run folders that hold that file."""
        return [Path(each.path, name) for each in self._directories for name in each.having(file, each.names)]

    def evidence(self) -> Runs:
        recent = nlargest(RECENT_RUNS, self._shortlist(EVENTS), key=lambda each: _recency(*each))
        readings = [(run, self._read(run)) for _, run in recent]
        self._save()
        summaries = (_with_lock(run, replace(each.summary, status=each.listed_as)) for run, each in readings)
        return Runs(tuple(summaries), sum(len(directory.names) for directory in self._directories))

    def resumable(self) -> list[RunSummary]:
        """The unfinished runs that a trigger will carry on, or that wait for a person to."""
        found = [run for each in self._directories for run in resumable_in(self._cache(each))]
        self._save()
        return sorted(found, key=lambda summary: summary.run_id)

    def unfinished(self) -> Unfinished:
        resumable = self.resumable()
        return Unfinished(len(resumable), sum(summary.mid_iteration for summary in resumable))

    def written_since(self, since: int) -> list[RunSummary]:
        """The runs with an event at or after that time, oldest first. A live one has integrity `locked`."""
        earliest = (since - FILE_TIME_SLACK_MS) * 1_000_000
        changed = [
            RunFolder(directory, name)
            for directory, times in ((each, each.times(EVENTS)) for each in self._directories)
            for name, ctime, mtime in zip(directory.names, times.changed, times.written, strict=True)
            if max(ctime, mtime) >= earliest
        ]
        timed = (
            (_last_written(run, each), each)
            for run, each in zip(changed, self._summaries(changed), strict=True)
        )
        return [summary for at, summary in sorted(timed, key=lambda each: each[0]) if at >= since]

    def needing_attention(self) -> list[RunSummary]:
        """Among the latest runs, newest first: failures since the last good run, and waits for a person."""
        latest = sorted(self._shortlist(FOLDER), key=lambda each: _recency(*each), reverse=True)
        idle = ((touched_at, run) for touched_at, run in latest if not lock_holder(f"{run.folder}/{LOCK}"))
        found = list(islice(in_trouble(idle, lambda run: self._read(run).summary), RECENT_RUNS))
        self._save()
        return found

    def defaults(self) -> list[RunSummary]:
        """The runs that every firing returns to: the artifact's `default`, and its siblings'."""
        runs = [RunFolder(each, DEFAULT_RUN) for each in self._directories if not each.prefix.endswith(LOOPC)]
        return self._summaries([run for run in runs if version(f"{run.folder}/{EVENTS}") != ABSENT])

    def history(
        self, progress: Callable[[int, int], None] | None = None
    ) -> Iterator[tuple[RunFolder, Reading]]:
        """Every run that there has been, retired ones too."""
        directories = (*self._directories, *run_directories(self._artifact, RETIRED))
        runs = [RunFolder(directory, name) for directory in directories for name in directory.names]
        for done, run in enumerate(runs):
            yield run, self._read(run)
            if progress:
                progress(done, len(runs))
        self._save()

    def _all(self) -> Iterator[RunFolder]:
        return (RunFolder(directory, name) for directory in self._directories for name in directory.names)

    def _shortlist(self, file: str) -> list[tuple[int, RunFolder]]:
        """The runs in which that file was written last, each with that time."""
        return [
            (written_at, RunFolder(directory, name))
            for directory in self._directories
            for written_at, name in nlargest(
                SHORTLIST, zip(directory.times(file).written, directory.names, strict=True)
            )
        ]

    def _summaries(self, runs: list[RunFolder]) -> list[RunSummary]:
        summaries = [_with_lock(run, self._read(run).summary) for run in runs]
        self._save()
        return summaries

    def _read(self, run: RunFolder) -> Reading:
        return self._cache(run.directory).reading(run)

    def _cache(self, directory: RunDirectory) -> RunCache:
        if directory not in self._caches:
            self._caches[directory] = RunCache(self._cache_folder, directory)
        return self._caches[directory]

    def _save(self) -> None:
        for cache in self._caches.values():
            cache.save_readings()


def _with_lock(run: RunFolder, summary: RunSummary) -> RunSummary:
    return replace(summary, integrity="locked") if lock_holder(f"{run.folder}/{LOCK}") else summary


def _last_written(run: RunFolder, summary: RunSummary) -> int:
    return summary.last_event_at or version(f"{run.folder}/{EVENTS}")[1] // 1_000_000


def _recency(written_at: int, run: RunFolder) -> tuple[float, int, str]:
    updated_at = amount(journal.read_meta(run.folder).get("updatedAt"))
    run_10_after_run_9 = re.sub(r"\d+", lambda digits: digits[0].zfill(20), run.name)
    return updated_at or written_at / 1e6, written_at, run_10_after_run_9
