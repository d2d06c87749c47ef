"""What happens to a candidate."""

from msgspec import Struct

from evolve.lifecycle.events.fact import Fact


class Quote(Struct, frozen=True):
    by: str
    text: str


class Merge(Struct, frozen=True, rename="camel"):
    """A draft that was written against another spec than the installed one."""

    written_against: str
    draft_spec_hash: str


class Reversal(Struct, frozen=True, rename="camel"):
    """An activation of which a candidate takes back a part."""

    id: str
    authors: tuple[str, ...]
    approved_by: str
    activated_at: int
    base_lines: tuple[int, ...]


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
    first_proposer: str | None = None
    """Of a copy: who proposed the file, or adopted the edit, that it goes back to."""
    missing: tuple[str, ...] = ()
    """Files that were already lost when the proposal was recorded."""
    rules: int = 1
    """The version of the comparator's rules that judged it."""
    scheduled_by_loopy: bool = False
    """Whether it was judged for Loopy's scheduler, which has rules of its own."""
    authors: tuple[str, ...] = ()
    """Where none are recorded, the proposer is the author."""
    reason: str = ""
    carried_reason: Quote | None = None
    """From the candidate that it is a copy of. `reason` is only ever the proposer's own."""
    merged: Merge | None = None
    undoes: tuple[Reversal, ...] = ()


class Reproposed(Fact, frozen=True):
    """Nobody decided it, so its status stays. It no longer waits."""

    type = "reproposed"
    successor: str


class Rejected(Fact, frozen=True):
    type = "rejected"
    reason: str
    among: int = 1
    """How many candidates the one decision rejected."""


class Withdrawn(Fact, frozen=True):
    type = "withdrawn"
    reason: str


class Superseded(Fact, frozen=True):
    type = "superseded"


class Reinstated(Fact, frozen=True):
    type = "reinstated"
    trial: int | None = None
    """The trial that it had not passed when it was replaced, if that now starts again."""


class Unwound(Fact, frozen=True):
    """Rolled back on the way to an older revision."""

    type = "unwound"
    reason: str
