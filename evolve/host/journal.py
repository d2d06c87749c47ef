"""Reduces one run's journal to a summary. No text from a journal leaves this module."""

import os
from collections.abc import Iterable
from typing import Any, get_args

from evolve.comparator.runs import Integrity, RunStatus, RunSummary
from evolve.disk import read_file
from evolve.host.checksum import matches, parse_line

EVENTS, META = "events.jsonl", "meta.json"
MAX_LINE_BYTES = 32 << 20
MAX_META_BYTES = 1 << 20
TAIL_BYTES = 2 << 10

WAITING = frozenset({"run_start", "iteration_snapshot", "parked", "cap_cleared", "stop_cleared"})
AFTER_CAP: dict[str, RunStatus] = {"fail": "failed", "exit-clean": "stopped", "breakpoint": "paused"}

Record = dict[str, Any]


class Progress:
    """What a run's good events add up to."""

    def __init__(self) -> None:
        self.count = 0
        self.status: RunStatus | None = None
        self.iteration = 0
        self.tokens = self.usd = 0.0
        self.started_at: int | None = None
        self.updated_at: int | None = None
        self.capped = self.ended = self.mid_iteration = False
        self.in_doubt: tuple[object, object] | None = None

    def add(self, event: Record) -> None:
        self.count += 1
        self.updated_at = int(amount(event.get("ts"))) or self.updated_at
        self.started_at = self.started_at or self.updated_at
        kind, data = str(event.get("type")), mapping(event.get("data"))
        if kind == "effect":
            self._add_effect(data)
        elif kind == "effect_recovery":
            self.in_doubt = None
        elif kind == "iteration_snapshot":
            self.iteration = int(amount(data.get("iteration"))) + 1
            self.mid_iteration = False
        if status := status_after(kind, data):
            self.status, self.capped = status, kind == "cap"
            self.ended = self.ended or ends_run(kind, data)

    def _add_effect(self, data: Record) -> None:
        self.mid_iteration = True
        position = (data.get("iteration"), data.get("seq"))
        if data.get("status") == "pending":
            self.in_doubt = position
        elif data.get("status") == "done":
            self.in_doubt = None if self.in_doubt == position else self.in_doubt
            usage = mapping(data.get("usage"))
            self.tokens += amount(usage.get("tokens"))
            self.usd += amount(usage.get("usd"))


def status_after(kind: str, data: Record) -> RunStatus | None:
    if kind in WAITING:
        return "waiting"
    match kind:
        case "terminated":
            return "completed"
        case "failed":
            return "failed"
        case "cap":
            return AFTER_CAP.get(str(data.get("action")), "paused")
    return "stopped" if kind == "stop_requested" or is_abort(kind, data) else None


def is_abort(kind: str, data: Record) -> bool:
    return kind == "effect_recovery" and data.get("action") == "abort"


def ends_run(kind: str, data: Record) -> bool:
    final_cap = kind == "cap" and status_after(kind, data) != "paused"
    return kind in ("terminated", "failed") or final_cap or is_abort(kind, data)


def journal_key() -> bytes | None:
    return os.environb.get(b"LOOPY_JOURNAL_KEY") or None


def summarize(folder: str, run_id: str, key: bytes | None) -> RunSummary:
    """Everything but `locked`, which depends on processes and not on files."""
    progress = Progress()
    if not os.path.isfile(f"{folder}/{EVENTS}"):
        return RunSummary(run_id=run_id, status="unknown", integrity="missing")
    try:
        with open(f"{folder}/{EVENTS}", "rb") as file:
            integrity = replay(iter(lambda: file.readline(MAX_LINE_BYTES), b""), key, progress)
    except OSError:
        integrity = "corrupt"
    meta = read_meta(folder)
    if integrity != "corrupt" and progress.count < amount(meta.get("eventCount")):
        integrity = "truncated"
    elif integrity != "corrupt" and amount(meta.get("schemaVersion")) > 1:
        integrity = "version-skew"

    whole = integrity not in ("corrupt", "truncated")
    status = "uncertain" if progress.in_doubt else progress.status
    if not whole or not status:
        status = meta["status"] if meta.get("status") in get_args(RunStatus) else "unknown"
    resumable = not progress.ended and (whole or status not in ("completed", "failed"))
    return RunSummary(
        run_id=run_id,
        status=status,
        integrity=integrity,
        iteration=max(progress.iteration, int(amount(meta.get("iteration")))),
        tokens=int(max(progress.tokens, amount(meta.get("tokens")))),
        usd=round(max(progress.usd, amount(meta.get("usd"))), 9),
        started_at=progress.started_at,
        updated_at=max(progress.updated_at or 0, int(amount(meta.get("updatedAt")))) or None,
        capped=progress.capped,
        resumable=resumable,
        # Where the end of a journal cannot be read, it may well be in the middle of an iteration.
        mid_iteration=resumable and (progress.mid_iteration or not whole),
    )


def replay(lines: Iterable[bytes], key: bytes | None, progress: Progress) -> Integrity:
    previous, dropped, line = "", False, b"\n"
    for line in lines:
        if line.isspace():
            continue
        if dropped:
            return "corrupt"
        event = parse(line)
        if matches(event, previous, key):
            previous = event["checksum"]
            progress.add(event)
        else:
            dropped = True
    return "verified" if line.endswith(b"\n") else "torn-tail"


def plainly_ended(folder: str, key: bytes | None) -> bool:
    """Whether the last event is genuine and ends the run: most runs need no more reading than that."""
    try:
        before, _, line = _tail(f"{folder}/{EVENTS}").rstrip().rpartition(b"\n")
    except OSError:
        return False
    # Loopy ends each line with its checksum. Any other layout fails to match, and the whole journal is read.
    previous, last = before.rstrip()[-66:-2].decode(errors="replace"), parse(line)
    return ends_run(str(last.get("type")), mapping(last.get("data"))) and matches(last, previous, key)


def _tail(path: str) -> bytes:
    descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    try:
        return os.pread(descriptor, TAIL_BYTES, max(0, os.lseek(descriptor, 0, os.SEEK_END) - TAIL_BYTES))
    finally:
        os.close(descriptor)


def read_meta(folder: str) -> Record:
    """Loopy does not write it atomically, so an unreadable one is simply absent."""
    try:
        return parse(read_file(f"{folder}/{META}", MAX_META_BYTES) or b"")
    except OSError:
        return {}


def parse(text: bytes) -> Record:
    try:
        return mapping(parse_line(text))
    except ValueError:
        return {}


def mapping(value: object) -> Record:
    return value if isinstance(value, dict) else {}


def amount(value: object) -> float:
    """A count, a cost or a time, if the journal gives a sane one."""
    return value if isinstance(value, int | float) and 0 < value < 2**53 else 0
