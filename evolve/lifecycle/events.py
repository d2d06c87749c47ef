"""Every kind of fact in the stream.

An append-only log can never forget a secret, so facts hold ids, hashes, numbers, enum values, names and
reasons, and no other text from a spec. Type names are a stored format: never rename one.
"""

from typing import ClassVar, Literal

from msgspec import Struct

from evolve.lifecycle.values import Policy, Revision, Role, Waived

FACT_TYPES: dict[str, type["Fact"]] = {}


class Fact(Struct, frozen=True, omit_defaults=True):
    type: ClassVar[str]

    def __init_subclass__(cls) -> None:
        if "type" in cls.__dict__:
            FACT_TYPES[cls.type] = cls


class Draft(Struct, frozen=True):
    """A fact that is decided but not yet in the stream."""

    fact: Fact
    candidate: str | None = None


class Event(Struct, frozen=True):
    seq: int
    at: int
    loop: str | None
    candidate: str | None
    actor: str
    os_user: str
    surface: str
    fact: Fact


# Candidates


class Proposed(Fact, frozen=True, kw_only=True):
    type = "proposed"
    base_hash: str
    spec_hash: str
    evidence_hash: str
    base_score: int | None
    score: int | None
    fatal: tuple[str, ...]
    required: tuple[str, ...]
    fixtures: tuple[str, ...] = ()
    """Hashes of the owner's fixtures that it was tried against."""
    adopted: bool = False
    copy_of: str | None = None
    missing: tuple[str, ...] = ()
    """Files that were already lost when the proposal was recorded."""


class Rejected(Fact, frozen=True):
    type = "rejected"
    reason: str


class Superseded(Fact, frozen=True):
    type = "superseded"


class Reinstated(Fact, frozen=True):
    type = "reinstated"


class Unwound(Fact, frozen=True):
    """Rolled back on the way to an older revision."""

    type = "unwound"
    reason: str


class Redacted(Fact, frozen=True):
    type = "redacted"
    reason: str
    files: tuple[str, ...]


# A change to the disk is an intent, then its outcome.


class Intent(Fact, frozen=True, kw_only=True):
    reason: str
    revision: Revision
    found_source: str | None = None
    found_registry: str | None = None
    compiled: bool = False
    kept: str | None = None
    """The hash of bytes that were copied to the store first, because no candidate holds them."""
    unsettled: tuple[str, ...] = ()
    """Other loops that recovery has yet to finish, so that the last intent names all the open ones."""


class Installing(Intent, frozen=True, kw_only=True):
    type = "installing"
    score: int | None = None


class Uninstalling(Intent, frozen=True):
    type = "uninstalling"


class Approved(Intent, frozen=True, kw_only=True):
    type = "approved"
    base_score: int | None
    score: int | None
    waivers: tuple[str, ...]
    waived: tuple[Waived, ...]


class RollingBack(Intent, frozen=True, kw_only=True):
    type = "rolling-back"
    unwinds: tuple[str, ...] = ()


class Restoring(Intent, frozen=True):
    type = "restoring"


class Outcome(Fact, frozen=True, kw_only=True):
    reason: str
    revision: Revision
    replaced: str | None = None
    compiled: bool = False
    intent: int | None = None


class Installed(Outcome, frozen=True, kw_only=True):
    type = "installed"
    score: int | None = None
    kept: str | None = None


class Uninstalled(Outcome, frozen=True):
    type = "uninstalled"


class Activated(Outcome, frozen=True, kw_only=True):
    type = "activated"
    base_score: int | None
    score: int | None
    waivers: tuple[str, ...]


class RolledBack(Outcome, frozen=True):
    type = "rolled-back"


class Restored(Outcome, frozen=True):
    type = "restored"


class Failed(Fact, frozen=True):
    """The change did not happen, and the disk is as it was found."""

    type = "failed"
    intent: int
    cause: str


class Abandoned(Fact, frozen=True):
    """The change was interrupted, and by recovery the source was neither the old nor the new."""

    type = "abandoned"
    intent: int
    found_source: str | None


class Recovered(Fact, frozen=True):
    type = "recovered"
    intent: int
    result: Literal["finished", "failed", "abandoned"]


class Discarded(Fact, frozen=True):
    """A writer died between writing files and the event that would have named them."""

    type = "discarded"
    files: tuple[str, ...]


class Refusal(Fact, frozen=True, kw_only=True):
    type = "refused"
    action: str
    code: str
    message: str
    reason: str | None = None


# Compiled output and runs


class Rebuilding(Fact, frozen=True):
    """A rebuild that no change called for. It too may leave the output half written."""

    type = "rebuilding"
    spec_hash: str


class Rebuilt(Fact, frozen=True):
    type = "rebuilt"
    spec_hash: str


class RebuildFailed(Fact, frozen=True):
    type = "rebuild-failed"
    spec_hash: str
    cause: str


class RunStarted(Fact, frozen=True):
    type = "run-started"
    spec_hash: str


class RunEnded(Fact, frozen=True):
    type = "run-ended"
    started: int
    exit_status: int


# Settings. Each states the whole result, so the latest one is enough to know it.


class PolicySet(Fact, frozen=True):
    type = "policy-set"
    reason: str
    setting: str
    value: str
    policy: Policy


class FixturesSet(Fact, frozen=True):
    reason: str
    name: str
    fixtures: dict[str, str]


class FixtureAdded(FixturesSet, frozen=True):
    type = "fixture-added"


class FixtureRemoved(FixturesSet, frozen=True):
    type = "fixture-removed"


class TokenCreated(Fact, frozen=True):
    type = "token-created"
    reason: str
    name: str
    role: Role
    token_hash: str


class TokenRevoked(Fact, frozen=True):
    type = "token-revoked"
    reason: str
    name: str


class Migrated(Fact, frozen=True):
    type = "migrated"
    migrations: tuple[str, ...]
