"""What happens to a candidate."""

from evolve.lifecycle.events.fact import Fact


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
