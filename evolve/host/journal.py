"""Reduces one run's journal to numbers and flags. No text from a journal leaves this module."""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import suppress
from typing import BinaryIO, get_args

from msgspec import Struct

from evolve.comparator.runs import Integrity, RunStatus, RunSummary
from evolve.disk import read_file
from evolve.host.checksum import matches, parse_line
from evolve.host.progress import Progress, Record, Work, amount, ends_run, mapping

EVENTS, META = "events.jsonl", "meta.json"

MAX_JOURNAL_BYTES = 256 << 20
MAX_LINES = 1_000_000
MAX_LINE_BYTES = 20 << 20
"""Loopy takes at most 16 MiB from an agent, and 1 MiB from a command."""
MAX_LINE_VALUES = 250_000
"""Memory goes by values, not bytes: `{},` is 3 bytes on disk and 72 once parsed."""
MAX_META_BYTES = 64 << 10
TAIL_BYTES = 2 << 10


class PastLimit(Exception):
    pass


class Reading(Struct, frozen=True, array_like=True):
    summary: RunSummary
    """Its status is what Loopy's runtime would do with the run."""
    listed_as: RunStatus
    """Loopy's operator calls a run that failed in an effect `uncertain`, and one at an approval `waiting`."""
    work: list[Work] = []


def journal_key() -> bytes | None:
    return os.environb.get(b"LOOPY_JOURNAL_KEY") or None


def read(folder: str, run_id: str, key: bytes | None) -> Reading:
    """Everything but `locked`, which depends on processes and not on files. Raises OSError."""
    progress = Progress()
    try:
        with _open(f"{folder}/{EVENTS}") as file:
            integrity = _replay(_lines(file), key, progress)
    except (FileNotFoundError, NotADirectoryError):
        return Reading(RunSummary(run_id=run_id, status="unknown", integrity="missing"), "unknown")
    except PastLimit:
        return unreadable(folder, run_id, key)
    meta = read_meta(folder)
    if integrity != "corrupt" and progress.count < amount(meta.get("eventCount")):
        integrity = "truncated"
    elif integrity != "corrupt" and amount(meta.get("schemaVersion")) > 1:
        integrity = "version-skew"
    return _reading(run_id, integrity, progress, meta)


def unreadable(folder: str, run_id: str, key: bytes | None) -> Reading:
    """Loopy may well read what we cannot, so the run counts as unfinished unless it plainly ended."""
    progress = Progress()
    progress.ended = plainly_ended(folder, key)
    return _reading(run_id, "unreadable", progress, read_meta(folder))


def _reading(run_id: str, integrity: Integrity, progress: Progress, meta: Record) -> Reading:
    whole = integrity not in ("corrupt", "truncated", "unreadable")
    noted = noted_status(meta)
    if not whole or not progress.status:
        status = listed_as = noted
    else:
        listed_as = "uncertain" if progress.in_doubt else progress.status
        status = progress.status if progress.ended else listed_as
        # A pause for approval is no event: only `meta.json` tells of it.
        if (status, noted) == ("waiting", "paused") and progress.count == meta.get("eventCount"):
            status = "paused"
    broken_and_over = integrity in ("corrupt", "truncated") and status in ("completed", "failed")
    resumable = not progress.ended and not broken_and_over
    summary = RunSummary(
        run_id=run_id,
        status=status,
        integrity=integrity,
        iteration=max(progress.iteration, int(amount(meta.get("iteration")))),
        tokens=int(max(progress.tokens, amount(meta.get("tokens")))),
        usd=round(max(progress.usd, amount(meta.get("usd"))), 9),
        started_at=progress.started_at,
        updated_at=max(progress.last_event_at or 0, int(amount(meta.get("updatedAt")))) or None,
        last_event_at=progress.last_event_at if whole else None,
        capped=progress.capped,
        resumable=resumable,
        # Where the end of a journal cannot be read, it may well be in the middle of an iteration.
        mid_iteration=resumable and (progress.mid_iteration or not whole),
    )
    return Reading(summary, listed_as, progress.work)


def _open(path: str) -> BinaryIO:
    # Non-blocking, so that a FIFO left in a journal's place is an error and not a hang.
    descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    if not stat.S_ISREG(os.fstat(descriptor).st_mode):
        os.close(descriptor)
        raise OSError(errno.EINVAL, "not a regular file", path)
    return open(descriptor, "rb")


def _lines(file: BinaryIO) -> Iterator[bytes]:
    if os.fstat(file.fileno()).st_size > MAX_JOURNAL_BYTES:
        raise PastLimit
    for _ in range(MAX_LINES + 1):
        if not (line := file.readline(MAX_LINE_BYTES + 1)):
            return
        if len(line) > MAX_LINE_VALUES and (len(line) > MAX_LINE_BYTES or _has_too_many_values(line)):
            break
        yield line
    raise PastLimit


def _has_too_many_values(line: bytes) -> bool:
    """Without parsing it. Outside strings, a comma or an opening bracket comes before every value."""
    if _separators(line) <= MAX_LINE_VALUES:
        return False
    unescaped = line.replace(b"\\\\", b"").replace(b'\\"', b"")
    if unescaped.count(b'"') > 4 * MAX_LINE_VALUES:  # A value has at most a string and a key.
        return True
    return _separators(b"".join(unescaped.split(b'"')[::2])) > MAX_LINE_VALUES


def _separators(text: bytes) -> int:
    return sum(map(text.count, (b",", b"[", b"{")))


def _replay(lines: Iterator[bytes], key: bytes | None, progress: Progress) -> Integrity:
    previous, dropped, line = "", False, b"\n"
    for line in lines:
        if line.isspace():
            continue
        if dropped:
            return "corrupt"
        event = _parse(line)
        if matches(event, previous, key):
            previous = event["checksum"]
            progress.add(event)
        else:
            dropped = True
    return "verified" if line.endswith(b"\n") else "torn-tail"


def plainly_ended(folder: str, key: bytes | None) -> bool:
    """Whether the last event is genuine and ends the run: most runs need no more reading than that."""
    before, _, line = _tail(folder).rpartition(b"\n")
    last = _parse(line)
    ends = ends_run(str(last.get("type")), mapping(last.get("data")))
    return ends and matches(last, _checksum_ending(before), key)


def last_checksum(folder: str) -> str:
    return _checksum_ending(_tail(folder))


def _checksum_ending(lines: bytes) -> str:
    """Loopy ends each line with its checksum. Any other layout matches nothing, and is read whole."""
    return lines.rstrip()[-66:-2].decode(errors="replace")


def _tail(folder: str) -> bytes:
    with suppress(OSError), _open(f"{folder}/{EVENTS}") as file:
        file.seek(max(0, file.seek(0, os.SEEK_END) - TAIL_BYTES))
        return file.read(TAIL_BYTES).rstrip()
    return b""


def read_meta(folder: str) -> Record:
    """Loopy does not write it atomically, so an unreadable one is simply absent."""
    try:
        return _parse(read_file(f"{folder}/{META}", MAX_META_BYTES) or b"")
    except OSError:
        return {}


def noted_status(meta: Record) -> RunStatus:
    return meta["status"] if meta.get("status") in get_args(RunStatus) else "unknown"


def _parse(text: bytes) -> Record:
    try:
        return mapping(parse_line(text))
    except ValueError:
        return {}
