"""What the routes take and give. The OpenAPI document is generated from these."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from evolve.comparator.textdiff import Hunk
from evolve.lifecycle.values import Role, Status
from evolve.service.queries.catalogue import GateEntry
from evolve.service.queries.diffs import INSTALLED
from evolve.service.queries.timeline import Moment
from evolve.service.records import CandidateRecord, LoopRecord, Record
from evolve.spec.limits import MAX_WHOLE_NUMBER

Count = Annotated[int, Meta(ge=1, le=MAX_WHOLE_NUMBER)]
Context = Annotated[int, Meta(ge=0, le=MAX_WHOLE_NUMBER, description="Unchanged lines around each change.")]
Name = Annotated[str, Meta(min_length=1)]


class Query(Struct, frozen=True, rename="camel"):
    """No parameters."""


class LoopsQuery(Query, frozen=True):
    after: str = ""
    limit: Count | None = None


class CandidatesQuery(Query, frozen=True):
    status: Status | None = None
    before: Count | None = None
    limit: Count | None = None


class ReviewQuery(Query, frozen=True):
    diff: bool = True
    context: Context = 3


class HistoryQuery(Query, frozen=True):
    candidate: Name | None = None
    before: Count | None = None
    limit: Annotated[int, Meta(ge=1, le=1000)] = 50


class DiffQuery(Query, frozen=True):
    base: Name
    to: Name = INSTALLED
    context: Context = 3


class Body(Struct, frozen=True, kw_only=True, rename="camel", forbid_unknown_fields=True):
    """Every body refuses unknown fields, so that a misspelt `dryRun` cannot decide for real."""


class Draft(Body, frozen=True, kw_only=True):
    yaml: str


class Signed(Body, frozen=True, kw_only=True):
    actor: str | None = None


class Proposal(Signed, frozen=True, kw_only=True):
    yaml: str


class Reasoned(Signed, frozen=True, kw_only=True):
    reason: str


class Action(Reasoned, frozen=True, kw_only=True):
    action: Literal["activate", "reject"]
    waivers: tuple[str, ...] = ()
    dry_run: bool = False


class Rollback(Reasoned, frozen=True, kw_only=True):
    to: Name | None = None
    expected: Name | None = None
    dry_run: bool = False


class Ok(Record, frozen=True):
    ok: bool


class Identity(Record, frozen=True):
    role: Role
    actor: str
    named: bool
    version: str
    max_request_bytes: int


class Gates(Record, frozen=True):
    gates: list[GateEntry]


class Loops(Record, frozen=True):
    loops: list[LoopRecord]
    next: str | None = None


class OneLoop(Record, frozen=True):
    loop: LoopRecord
    version: str


class Candidates(Record, frozen=True):
    candidates: list[CandidateRecord]
    next: int | None = None


class OneCandidate(Record, frozen=True):
    candidate: CandidateRecord
    diff: tuple[Hunk, ...] | None = None


class History(Record, frozen=True):
    history: list[Moment]
    next: int | None = None


class Source(Record, frozen=True):
    yaml: str


class Failure(Record, frozen=True):
    error: str
    code: str
    hint: str
    details: tuple[str, ...]
