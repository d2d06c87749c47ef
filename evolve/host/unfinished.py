"""Which runs will go on, and which need a person."""

import re
from collections.abc import Callable, Iterable, Iterator

from evolve.comparator.runs import RunSummary
from evolve.host import journal
from evolve.host.run_cache import RunCache
from evolve.host.run_directory import DEFAULT_RUN, RunDirectory, RunFolder, Version

is_scheduled = re.compile(r"scheduled-[0-9]+").fullmatch
"""Loopy's scheduler gives each firing a new run, steps it once, and never comes back to it."""


def resumable_in(directory: RunDirectory, cache: RunCache) -> Iterator[RunSummary]:
    """One file shows that a run is over, so a run known to be over costs one `stat`."""
    names, witnesses = _witnesses(directory)
    known, newly_over = cache.finished(), []
    for name, witness in zip(names, witnesses, strict=True):
        if witness in known:
            continue
        scheduled = is_scheduled(name)
        run = RunFolder(directory, name)
        if _was_left(run) if scheduled else journal.plainly_ended(run.folder, cache.key):
            newly_over.append(witness)
            continue
        summary = cache.reading(run).summary
        if summary.resumable and not (scheduled and summary.status == "waiting"):
            yield summary
        elif summary.integrity == "verified" and not scheduled:
            newly_over.append(witness)
    cache.save_finished(filter(known.__contains__, witnesses), newly_over)


def _witnesses(directory: RunDirectory) -> tuple[list[str], list[Version]]:
    """The runs, and the version of the file that would show each to be over."""
    scheduled = list(filter(is_scheduled, directory.names))
    if not scheduled:
        return directory.names, directory.versions(journal.EVENTS)
    others = list(set(directory.names).difference(scheduled))
    versions = directory.versions_in(scheduled, journal.META) + directory.versions_in(others, journal.EVENTS)
    return scheduled + others, versions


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
