"""The shapes that routes share. The OpenAPI document is generated from what routes take and give."""

from typing import Annotated

from msgspec import Meta, Struct

from evolve.service.records import Record
from evolve.spec.limits import MAX_WHOLE_NUMBER

Count = Annotated[int, Meta(ge=1, le=MAX_WHOLE_NUMBER)]
PageSize = Annotated[int, Meta(ge=1, le=1000)]
Context = Annotated[int, Meta(ge=0, le=MAX_WHOLE_NUMBER, description="Unchanged lines around each change.")]
Name = Annotated[str, Meta(min_length=1)]


class Query(Struct, frozen=True, rename="camel"):
    """No parameters."""


class Body(Struct, frozen=True, kw_only=True, rename="camel", forbid_unknown_fields=True):
    """Every body refuses unknown fields, so that a misspelt `dryRun` cannot decide for real."""


class Signed(Body, frozen=True, kw_only=True):
    actor: str | None = None


class Noted(Signed, frozen=True, kw_only=True):
    reason: str | None = None


class Reasoned(Signed, frozen=True, kw_only=True):
    reason: str


class Ok(Record, frozen=True):
    ok: bool


class ErrorReply(Record, frozen=True):
    error: str
    code: str
    hint: str
    details: tuple[str, ...]
