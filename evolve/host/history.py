"""Reads the history that Loopy's own operator keeps: a `record.json` for each candidate, and a log."""

import re
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from evolve.disk import read_file
from evolve.errors import Refused
from evolve.host import documents
from evolve.host.operator_log import LOG
from evolve.host.registry import is_loop_id
from evolve.lifecycle.values import Status

RECORD = "record.json"
UNKNOWN_ACTOR = "unknown"
MAX_LOG_BYTES = 1 << 30

Hash = Annotated[str, Meta(pattern=r"\A[0-9a-f]{64}\Z")]
Time = Annotated[int, Meta(ge=0, lt=2**53)]
Action = Literal["install", "propose", "activate", "reject", "rollback"]

ACTIONS: dict[str, Action] = {
    "loop.install": "install",
    "evolution.propose": "propose",
    "evolution.activate": "activate",
    "evolution.reject": "reject",
    "evolution.rollback": "rollback",
}
LED_TO: dict[Status, tuple[Action, ...]] = {
    "candidate": (),
    "active": ("activate",),
    "superseded": ("activate",),
    "rejected": ("reject",),
    "rolled-back": ("activate", "rollback"),
}


class LoopyDecision(Struct):
    actor: str = UNKNOWN_ACTOR
    reason: str = ""
    at: Time = 0
    waivers: tuple[str, ...] = ()


class LoopyRecord(Struct, rename="camel"):
    id: str
    status: Status
    created_at: Time
    base_spec_hash: Hash
    candidate_spec_hash: Hash
    decision: LoopyDecision | None = None


class Detail(Struct, rename="camel"):
    candidate_id: str | None = None
    reason: str = ""
    waivers: tuple[str, ...] = ()
    path: str = ""


class LogLine(Struct, rename="camel"):
    ts: Time
    action: str
    version: int = 1
    actor: str = UNKNOWN_ACTOR
    outcome: str = "completed"
    loop_id: str | None = None
    spec_hash: Hash | None = None
    detail: Detail = field(default_factory=Detail)


class Step(Struct, frozen=True):
    action: Action
    at: int
    actor: str
    detail: Detail
    spec_hash: str | None = None


def loops_with_history(root: Path) -> list[str]:
    return sorted(
        loop.name
        for loop in root.glob("revisions/*")
        if is_loop_id(loop.name) and has_history(root, loop.name)
    )


def has_history(root: Path, loop: str) -> bool:
    return any((root / "revisions" / loop).glob(f"*/{RECORD}"))


def read_records(root: Path, loop: str) -> dict[str, LoopyRecord]:
    records = {}
    for path in (root / "revisions" / loop).glob(f"*/{RECORD}"):
        record = documents.decode(path, read_file(path, documents.MAX_BYTES) or b"", LoopyRecord)
        if record.id != path.parent.name or not re.fullmatch(r"candidate-\d+-[0-9a-f]+", record.id):
            raise Refused(
                "bad-host-file",
                f"`{path}` does not hold the id of its folder",
                hint="mend it, or move it away",
            )
        records[record.id] = record
    return dict(sorted(records.items(), key=lambda each: (each[1].created_at, each[0])))


def read_log(root: Path) -> tuple[dict[str, list[Step]], list[str]]:
    """The steps that took effect, by loop, and a notice for each line that cannot be read."""
    path = root / LOG
    steps: dict[str, list[Step]] = {}
    notices = []
    for number, text in enumerate((read_file(path, MAX_LOG_BYTES) or b"").splitlines(), 1):
        if not text.strip():
            continue
        try:
            line = documents.decode(path, text, LogLine)
        except Refused:
            notices.append(
                f"line {number} of `{path}` cannot be read; the candidates' own records stand in for it"
            )
            continue
        if line.version > 1:
            message = f"line {number} of `{path}` has version {line.version}, and this loopyd reads 1"
            raise Refused("newer-schema", message, hint="upgrade loopyd")
        action = ACTIONS.get(line.action)
        # Loopy logs a proposal with a fatal gate as `rejected`, yet keeps it as a candidate.
        if action and line.loop_id and (line.outcome == "completed" or action == "propose"):
            steps.setdefault(line.loop_id, []).append(
                Step(action, line.ts, line.actor, line.detail, line.spec_hash)
            )
    return steps, notices


def in_order(logged: list[Step], records: dict[str, LoopyRecord]) -> list[Step]:
    """The log's own order, with the steps that a crash kept out of it filled in from the records."""
    keyed, latest = [], 0
    for step in logged:
        latest = max(latest, step.at)
        keyed.append((latest, 1, step))
    known = {(step.detail.candidate_id, step.action): at for at, _, step in keyed}
    for record in records.values():
        at = known.get((record.id, "propose"), record.created_at)
        if (record.id, "propose") not in known:
            keyed.append((at, 0, Step("propose", at, UNKNOWN_ACTOR, Detail(record.id))))
        actions = LED_TO[record.status]
        for action in actions:
            # A record keeps only its last decision, but a rollback's carries the activation's waivers.
            decision = record.decision or LoopyDecision()
            if action != actions[-1]:
                decision = LoopyDecision(waivers=decision.waivers)
            at = known.get((record.id, action), max(at, decision.at))
            if (record.id, action) not in known:
                detail = Detail(record.id, decision.reason, decision.waivers)
                keyed.append((at, 2, Step(action, at, decision.actor, detail)))
    return [step for _, _, step in sorted(keyed, key=lambda each: each[:2])]
