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


def gates() -> list[GateEntry]:
    return [
        GateEntry(gate.id, gate.severity, gate.summary, gate.explanation, gate.before, gate.after)
        for gate in GATES
    ]


def gate(gate_id: str) -> GateEntry:
    for entry in gates():
        if entry.id == gate_id:
            return entry
    raise NotFound("unknown-gate", f"no gate is called `{gate_id}`", hint="see `loopyd gates`")
