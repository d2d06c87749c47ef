"""A loop's runs, wherever Loopy put them. Few journals are ever read, and none of them twice."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from heapq import nlargest
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from evolve.comparator.runs import RECENT_RUNS, Runs, RunSummary, Unfinished
from evolve.host import journal
from evolve.host.artifact import Artifact
from evolve.host.journal import EVENTS, META, Reading
from evolve.host.processes import lock_holder
from evolve.host.progress import amount
from evolve.host.run_cache import RunCache
from evolve.host.run_directory import DEFAULT_RUN, RETIRED, Run, RunDirectory, run_directories, version

LOCK = "lock"
SHORTLIST = 20
"""File times choose this many runs. Copying upsets those, so the journals' own times then order them."""
FILE_TIME_SLACK_MS = 2000


class LiveRun(Struct, frozen=True):
    run_id: str
    pid: int
    lock: Path

    def __iter__(self) -> Iterator[Any]:
        return iter((self.run_id, self.pid))


class RunFolders:
    """One look at the runs: each directory is listed once, so make a new one to look again."""

    def __init__(self, artifact: str, cache: Path | None = None) -> None:
        self._artifact = Artifact(artifact)
        self._cache_folder = cache
        self._caches: dict[RunDirectory, RunCache] = {}

    @cached_property
    def _directories(self) -> list[RunDirectory]:
        return run_directories(self._artifact)

    @property
    def names(self) -> list[str]:
        return [run.id for run in self._all()]

    def folder_of(self, run_id: str) -> Path | None:
        """The id is only compared with those of the runs, so it can lead nowhere else."""
        return next((Path(run.folder) for run in self._all() if run.id == run_id), None)

    def summary(self, run_id: str) -> RunSummary:
        return self._summaries([next(run for run in self._all() if run.id == run_id)])[0]

    def running(self) -> Iterator[LiveRun]:
        """Each run whose lock has a live holder. Raises OSError where it cannot tell."""
        for directory in self._directories:
            for run in (Run(directory, name) for name in directory.having(LOCK)):
                if pid := lock_holder(lock := Path(run.folder, LOCK)):
                    yield LiveRun(run.id, pid, lock)

    def evidence(self) -> Runs:
        recent = nlargest(RECENT_RUNS, self._shortlist(EVENTS), key=lambda each: _recency(*each))
        summaries = (
            _with_lock(run, replace(reading.summary, status=reading.listed_as))
            for _, run in recent
            if (reading := self._cache(run.directory).reading(run))
        )
        found = Runs(tuple(summaries), sum(len(directory.names) for directory in self._directories))
        self._save()
        return found

    def resumable(self) -> list[RunSummary]:
        """The unfinished runs that a trigger will carry on, or that wait for a person to."""
        found = [run for each in self._directories if each.names for run in self._resumable_in(each)]
        self._save()
        return sorted(found, key=lambda summary: summary.run_id)

    def unfinished(self) -> Unfinished:
        resumable = self.resumable()
        return Unfinished(len(resumable), sum(summary.mid_iteration for summary in resumable))

    def written_since(self, since: int) -> list[RunSummary]:
        """The runs with an event at or after that time, oldest first. A live one has integrity `locked`."""
        earliest = (since - FILE_TIME_SLACK_MS) * 1_000_000
        changed = [
            Run(directory, name)
            for directory in self._directories
            for name, (ctime, mtime, _, _) in zip(directory.names, directory.versions(EVENTS), strict=True)
            if max(ctime, mtime) >= earliest
        ]
        timed = (
            (_last_written(run, each), each)
            for run, each in zip(changed, self._summaries(changed), strict=True)
        )
        return [summary for at, summary in sorted(timed, key=lambda each: each[0]) if at >= since]

    def needing_attention(self) -> list[RunSummary]:
        """Among the latest runs, newest first: failures since the last good run, and waits for a person."""
        latest = sorted(self._shortlist(""), key=lambda each: _recency(*each), reverse=True)
        found: list[RunSummary] = []
        good_run_touched_at = None
        for touched_at, run in latest:
            if lock_holder(f"{run.folder}/{LOCK}"):
                continue
            summary = None if _looks_well(run) else self._cache(run.directory).reading(run).summary
            if summary and summary.status == "failed":
                # A firing that meets the failed `default` writes nothing, but its lock touches the folder.
                fired_again = run.name == DEFAULT_RUN and touched_at > (good_run_touched_at or 0)
                if good_run_touched_at is None or fired_again:
                    found.append(summary)
            elif summary and _waits_for_a_person(run, summary):
                found.append(summary)
            elif summary is None or summary.integrity != "missing":
                good_run_touched_at = max(touched_at, good_run_touched_at or 0)
        self._save()
        return found[:RECENT_RUNS]

    def history(self, progress: Callable[[int, int], None] | None = None) -> Iterator[tuple[Run, Reading]]:
        """Every run that there has been, retired ones too."""
        directories = (*self._directories, *run_directories(self._artifact, RETIRED))
        runs = [Run(directory, name) for directory in directories for name in directory.names]
        for done, run in enumerate(runs):
            yield run, self._cache(run.directory).reading(run)
            if progress:
                progress(done, len(runs))
        self._save()

    def _resumable_in(self, directory: RunDirectory) -> Iterator[RunSummary]:
        cache = self._cache(directory)
        finished, still, newly = cache.finished(), set(), []
        for name, events in zip(directory.names, directory.versions(EVENTS), strict=True):
            scheduled = is_scheduled(name)
            witness = version(f"{directory.path}/{name}/{META}") if scheduled else events
            if witness in finished:
                still.add(witness)
                continue
            run = Run(directory, name)
            if _was_left(run) if scheduled else journal.plainly_ended(run.folder, cache.key):
                newly.append(witness)
                continue
            summary = cache.reading(run, events).summary
            if summary.resumable and not (scheduled and summary.status == "waiting"):
                yield summary
        cache.save_finished(still, newly)

    def _all(self) -> Iterator[Run]:
        return (Run(directory, name) for directory in self._directories for name in directory.names)

    def _shortlist(self, file: str) -> list[tuple[int, Run]]:
        """The runs in which that file was written last, each with that time."""
        return [
            (written_at, Run(directory, name))
            for directory in self._directories
            for written_at, name in nlargest(
                SHORTLIST, zip([each[1] for each in directory.versions(file)], directory.names, strict=True)
            )
        ]

    def _summaries(self, runs: list[Run]) -> list[RunSummary]:
        summaries = [_with_lock(run, self._cache(run.directory).reading(run).summary) for run in runs]
        self._save()
        return summaries

    def _cache(self, directory: RunDirectory) -> RunCache:
        if directory not in self._caches:
            self._caches[directory] = RunCache(self._cache_folder, directory.path)
        return self._caches[directory]

    def _save(self) -> None:
        for directory, cache in self._caches.items():
            cache.save_readings(directory)


def is_scheduled(name: str) -> bool:
    """Loopy's scheduler gives each firing a new run, steps it once, and never comes back to it."""
    return name.startswith("scheduled-") and name[10:].isdecimal()


def _was_left(run: Run) -> bool:
    """Whether a scheduled firing ended with nothing for a person to approve or recover."""
    return journal.noted_status(journal.read_meta(run.folder)) not in ("paused", "uncertain", "unknown")


def _looks_well(run: Run) -> bool:
    """From `meta.json` alone, unless a crash left the journal ahead of it."""
    meta = journal.read_meta(run.folder)
    if journal.noted_status(meta) not in ("completed", "waiting"):
        return False
    return meta.get("lastChecksum") == journal.last_checksum(run.folder)


def _waits_for_a_person(run: Run, summary: RunSummary) -> bool:
    stopped = summary.status == "stopped" and not is_scheduled(run.name)
    return summary.resumable and (stopped or summary.status in ("paused", "uncertain"))


def _with_lock(run: Run, summary: RunSummary) -> RunSummary:
    return replace(summary, integrity="locked") if lock_holder(f"{run.folder}/{LOCK}") else summary


def _last_written(run: Run, summary: RunSummary) -> int:
    return summary.last_event_at or version(f"{run.folder}/{EVENTS}")[1] // 1_000_000


def _recency(written_at: int, run: Run) -> tuple[float, int, str]:
    updated_at = amount(journal.read_meta(run.folder).get("updatedAt"))
    run_10_after_run_9 = re.sub(r"\d+", lambda digits: digits[0].zfill(20), run.name)
    return updated_at or written_at / 1e6, written_at, run_10_after_run_9
