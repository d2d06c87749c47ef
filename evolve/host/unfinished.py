"""Which runs will go on, and which need a person."""

import os
import re
from collections.abc import Callable, Iterable, Iterator

from evolve.comparator.runs import RunSummary
from evolve.host import journal
from evolve.host.run_cache import RunCache
from evolve.host.run_directory import DEFAULT_RUN, FOLDER, LOCK, RunFolder

is_scheduled = re.compile(r"scheduled-[0-9]+").fullmatch
"""Loopy's scheduler gives each firing a new run, steps it once, and never comes back to it."""


def resumable_in(cache: RunCache) -> Iterator[RunSummary]:
    directory, newly_over = cache.directory, set()
    directory.times(FOLDER)  # First, so that a run which changes while it is read is read again next time.
    for name in cache.not_known_over:
        run, scheduled = RunFolder(directory, name), is_scheduled(name)
        # `default` is always read: every firing returns to it, so even an edit by hand would count.
        settled = name != DEFAULT_RUN and not os.path.lexists(f"{run.folder}/{LOCK}")
        is_over = _was_left(run) if scheduled else journal.plainly_ended(run.folder, cache.key)
        if not is_over:
            summary = cache.reading(run).summary
            if summary.resumable and not (scheduled and summary.status == "waiting"):
                yield summary
            else:
                is_over = summary.integrity == "verified" and not scheduled
        if is_over and settled:
            newly_over.add(name)
    if newly_over:
        cache.save_over(newly_over)


def in_trouble(
    latest: Iterable[tuple[int, RunFolder]], read: Callable[[RunFolder], RunSummary]
) -> Iterator[RunSummary]:
    """`latest` are newest first, each with the time at which its folder was last touched."""
    good_run_touched_at = 0
    for touched_at, run in latest:
        summary = None if _looks_well(run) else read(run)
        if summary and summary.status == "failed":
            # A firing that meets a failed `default` writes nothing, but its lock touches the folder.
            if not good_run_touched_at or (run.name == DEFAULT_RUN and touched_at > good_run_touched_at):
                yield summary
        elif summary and _waits_for_a_person(run, summary):
            yield summary
        elif summary is None or summary.status != "unknown":
            good_run_touched_at = max(touched_at, good_run_touched_at)


def _was_left(run: RunFolder) -> bool:
    """Whether a scheduled firing ended with nothing for a person to approve or recover."""
    return journal.noted_status(journal.read_meta(run.folder)) not in ("paused", "uncertain", "unknown")


def _looks_well(run: RunFolder) -> bool:
    """From `meta.json` alone, unless a crash left the journal ahead of it."""
    meta = journal.read_meta(run.folder)
    if journal.noted_status(meta) not in ("completed", "waiting"):
        return False
    return meta.get("lastChecksum") == journal.last_checksum(run.folder)


def _waits_for_a_person(run: RunFolder, summary: RunSummary) -> bool:
    stopped = summary.status == "stopped" and not is_scheduled(run.name)
    return summary.resumable and (stopped or summary.status in ("paused", "uncertain"))
