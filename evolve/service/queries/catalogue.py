"""The gates, explained, from their one declaration."""

from evolve.comparator.evidence import Severity
from evolve.comparator.gates.catalogue import GATES
from evolve.errors import NotFound
from evolve.service.records import Record


class GateEntry(Record, frozen=True):
    id: str
    severity: Severity
    summary: str
    explanation: str
    before: str
    after: str


LOOP_DELETED = GateEntry(
    "loop-deleted",
    "waiver-required",
    "a loop is gone from the repository",
    "Only `check --base` raises it. No file has this loop's id any more, or one of several files that "
    "gave it different texts is gone. Changing an id deletes one loop and adds another.",
    "id: ship-watch",
    "id: ship-watch-2",
)
DUPLICATE_ID = GateEntry(
    "duplicate-id",
    "waiver-required",
    "two files claim to be one loop",
    "Only `check --base` raises it. A file was added with the id of another, and is compared with that one. "
    "Files that already shared an id at the base are matched by path.",
    "# a.yaml\nid: ship-watch",
    "# a.yaml\nid: ship-watch\n# b.yaml\nid: ship-watch",
)
REPOSITORY_GATES = (LOOP_DELETED, DUPLICATE_ID)
"""About files and not about two specs, so no candidate ever has them."""


def gates() -> list[GateEntry]:
    return [
        GateEntry(gate.id, gate.severity, gate.summary, gate.explanation, gate.before, gate.after)
        for gate in GATES
    ]


def gate(gate_id: str) -> GateEntry:
    for entry in (*gates(), *REPOSITORY_GATES):
        if entry.id == gate_id:
            return entry
    raise NotFound("unknown-gate", f"no gate is called `{gate_id}`", hint="see `loopyd gates`")
