"""A candidate's state is a fold of its events."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from evolve.lifecycle import events as ev
from evolve.lifecycle.values import Revision, Status

STATUS_AFTER: dict[type[ev.Fact], Status] = {
    ev.Activated: "active",
    ev.Reinstated: "active",
    ev.Superseded: "superseded",
    ev.Rejected: "rejected",
    ev.RolledBack: "rolled-back",
    ev.Unwound: "rolled-back",
}
CANDIDATE_FACTS = (ev.Proposed, ev.Redacted, *STATUS_AFTER)


class Candidate(Struct, frozen=True):
    id: str
    proposer: str
    proposal: ev.Proposed
    status: Status = "candidate"
    previous: str | None = None
    """What was active when this was activated."""
    redacted: bool = False

    @property
    def authors(self) -> tuple[str, ...]:
        """Whoever wrote the change, and so may not approve it under `second-person`."""
        return (self.proposer,)


def fold_candidate(events: Iterable[ev.Event]) -> Candidate | None:
    candidate = None
    for event in events:
        fact = event.fact
        if isinstance(fact, ev.Proposed) and event.candidate:
            candidate = Candidate(event.candidate, event.actor, fact)
        elif candidate:
            candidate = replace(
                candidate,
                status=STATUS_AFTER.get(type(fact), candidate.status),
                previous=fact.revision.previous if isinstance(fact, ev.Activated) else candidate.previous,
                redacted=candidate.redacted or isinstance(fact, ev.Redacted),
            )
    return candidate


def is_stale(base_hash: str, adopted_hash: str | None, revision: Revision, source_hash: str | None) -> bool:
    """Whether a pending candidate's base is not installed. An adopted edit may stand in for its base."""
    return base_hash != revision.spec_hash or source_hash not in (base_hash, adopted_hash or base_hash)
