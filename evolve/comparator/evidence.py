"""The evidence record: what the comparator found, as stored in `evidence.json`.

Decisions import this without the comparator behind it, so it stays free of heavy imports.
"""

from typing import Literal

from msgspec import Struct

from evolve.comparator.runs import ResumeRisk, Runs
from evolve.spec.problems import Problem

SCHEMA_VERSION = 1
RULES_VERSION = 5
"""Raise it whenever the same two specs could get other gates: pending candidates are then judged afresh."""

Severity = Literal["fatal", "waiver-required"]
Account = Literal["same", "harmless", "tighter", "gated"]
"""What a change does: nothing, something that cannot hurt, less than before, or what a gate names."""


class Movement(Struct, frozen=True):
    """A ceiling or a rank that moved. The audit log keeps it, so it holds numbers and enum values only."""

    setting: str
    """A fixed name, such as `caps.budget.tokens`."""
    before: int | float | str | None
    after: int | float | str | None
    """None is no limit. Durations are milliseconds."""


class Span(Struct, frozen=True):
    kind: Literal["same", "added", "removed"]
    text: str


class Finding(Struct, frozen=True, kw_only=True, omit_defaults=True, rename="camel"):
    path: str
    message: str
    """One line that stands alone after the path: `100,000 → no limit`."""
    before: str | None = None
    after: str | None = None
    witness: str | None = None
    help: str | None = None
    line: int | None = None
    """In the candidate. Something that was removed has only a `base_line`."""
    column: int | None = None
    base_line: int | None = None
    movement: Movement | None = None
    words: tuple[Span, ...] = ()
    """Where `before` and `after` share words: both of them, cut into what stays, goes and comes."""


class GateResult(Struct, frozen=True, rename="camel"):
    code: str
    severity: Severity
    message: str
    findings: tuple[Finding, ...] = ()
    omitted_findings: int = 0


class Change(Struct, frozen=True, kw_only=True, omit_defaults=True, rename="camel"):
    path: str
    """By step and field: `body[repair].allowed-tools`."""
    kind: Literal["added", "removed", "changed", "moved", "renamed"]
    before: str
    after: str
    """Both are bounded JSON text, `null` for the side that does not exist."""
    summary: str
    """One line that stands alone after the path: `+ Bash`, `40 → 41`."""
    words: tuple[Span, ...] = ()
    """For prompts, commands and long conditions: the change word by word, with long equal stretches cut."""
    line: int | None = None
    base_line: int | None = None
    account: Account | None = None
    """None only in a record from before changes were accounted for."""
    why: str = ""
    """For a change that is not gated, the reason in one line: `a lower limit`."""
    gates: tuple[str, ...] = ()
    """For a gated change, the ids of the gates that name it."""


class FixtureResult(Struct, frozen=True, omit_defaults=True):
    name: str
    passed: bool
    detail: str | None = None


class ScorePart(Struct, frozen=True):
    name: str
    points: float
    weight: int


class Assessment(Struct, frozen=True, kw_only=True, rename="camel"):
    """One valid spec, by itself."""

    score: int
    grade: str
    parts: tuple[ScorePart, ...]
    grounding: str
    bounded: bool
    deterministic: bool
    resume_stable: bool
    trigger: str
    """When a host starts the loop, in a form that is equal only if the host's trigger can stay."""
    directed: bool | None = None
    """Whether no directed scenario fails fatally. None where that was not judged, as for a base."""


class Evidence(Struct, frozen=True, kw_only=True, rename="camel"):
    schema_version: int = SCHEMA_VERSION
    base_spec_hash: str | None
    candidate_spec_hash: str
    base: Assessment | None = None
    candidate: Assessment | None = None
    """Either is None when that spec is absent or invalid."""
    summary: str = ""
    """The change in one line, for lists."""
    gates: tuple[GateResult, ...] = ()
    changes: tuple[Change, ...] = ()
    omitted_changes: int = 0
    fixtures: tuple[FixtureResult, ...] = ()
    warnings: tuple[Problem, ...] = ()
    unreached_steps: tuple[str, ...] = ()
    resume_risk: ResumeRisk = ResumeRisk()
    undo_risk: ResumeRisk | None = None
    """The same for going back from the candidate to the base. None where it was not worked out."""
    evidence: Runs = Runs()

    def codes(self, severity: Severity) -> tuple[str, ...]:
        return tuple(gate.code for gate in self.gates if gate.severity == severity)
