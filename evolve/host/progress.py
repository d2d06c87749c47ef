"""What the events of a journal mean for its run, as Loopy's runtime takes them."""

from typing import Any

from evolve.comparator.runs import RunStatus

WAITING = frozenset({"run_start", "iteration_snapshot", "parked", "cap_cleared", "stop_cleared"})
AFTER_CAP: dict[str, RunStatus] = {"fail": "failed", "exit-clean": "stopped", "breakpoint": "paused"}
OLD_UNCERTAINTY = "crashed after starting but before its result was journaled"
"""Runtimes up to 0.1.0 recorded an uncertain effect as a failure. Later ones let such a run be recovered."""

Record = dict[str, Any]
Work = tuple[int, int, float, float]
"""When, and the iterations, tokens and dollars that a run added then."""


class Progress:
    """What a run's good events add up to."""

    def __init__(self) -> None:
        self.count = 0
        self.status: RunStatus | None = None
        self.iteration = 0
        self.tokens = self.usd = 0.0
        self.started_at: int | None = None
        self.last_event_at: int | None = None
        self.capped = self.ended = self.mid_iteration = False
        self.in_doubt: tuple[object, object] | None = None
        self.work: list[Work] = []

    def add(self, event: Record) -> None:
        self.count += 1
        self.last_event_at = int(amount(event.get("ts"))) or self.last_event_at
        self.started_at = self.started_at or self.last_event_at
        kind, data = str(event.get("type")), mapping(event.get("data"))
        if kind == "effect":
            self._add_effect(data)
        elif kind == "effect_recovery":
            self.in_doubt = None
        elif kind == "iteration_snapshot":
            reached = max(self.iteration, int(amount(data.get("iteration"))) + 1)
            self.work.append((self.last_event_at or 0, reached - self.iteration, 0, 0))
            self.iteration, self.mid_iteration = reached, False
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
            tokens, usd = amount(usage.get("tokens")), amount(usage.get("usd"))
            if tokens or usd:
                self.tokens += tokens
                self.usd += usd
                self.work.append((self.last_event_at or 0, 0, tokens, usd))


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
    return "stopped" if kind == "stop_requested" or ends_run(kind, data) else None


def ends_run(kind: str, data: Record) -> bool:
    match kind:
        case "failed":
            return OLD_UNCERTAINTY not in str(data.get("error"))
        case "cap":
            return data.get("action") in ("fail", "exit-clean")
        case "effect_recovery":
            return data.get("action") == "abort"
    return kind == "terminated"


def mapping(value: object) -> Record:
    return value if isinstance(value, dict) else {}


def amount(value: object) -> float:
    """A count, a cost or a time, if the journal gives a sane one."""
    return value if isinstance(value, int | float) and 0 < value < 2**53 else 0
