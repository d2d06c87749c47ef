"""A candidate's state is a fold of its events."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from evolve.comparator.evidence import RULES_VERSION
from evolve.lifecycle import events as ev
from evolve.lifecycle.values import Revision, Status

STATUS_AFTER: dict[type[ev.Fact], Status] = {
    ev.Activated: "active",
    ev.Reinstated: "active",
    ev.Superseded: "superseded",
    ev.Rejected: "rejected",
    ev.Withdrawn: "rejected",
    ev.RolledBack: "rolled-back",
    ev.Unwound: "rolled-back",
}
"""The view `status_changes` says the same in SQL, and a test holds the two together."""
ENDS_WAITING = (ev.Reproposed, *STATUS_AFTER)
CANDIDATE_FACTS = (ev.Proposed, ev.Redacted, ev.BaseRedacted, *ENDS_WAITING)


class Decision(Struct, frozen=True):
    actor: str
    reason: str
    at: int
    waivers: tuple[str, ...]


class Candidate(Struct, frozen=True):
    id: str
    proposer: str
    proposal: ev.Proposed
    status: Status = "candidate"
    previous: str | None = None
    """What was active when this was activated."""
    redacted: bool = False
    base_redacted: bool = False
    """Its evidence went with its base, and its own bytes stay."""
    successor: str | None = None
    decision: Decision | None = None
    """The latest. Being superseded or reinstated is a decision about another candidate."""
    activation: Decision | None = None
    ended_trial: int | None = None
    """The unfinished trial of `previous`."""
    withdrawn: bool = False
    seq: int = 0
    proposed_at: int = 0
    updated_at: int = 0
    imported: bool = False

    @property
    def authors(self) -> tuple[str, ...]:
        """Whoever wrote the change, and so may not approve it under `second-person`."""
        return self.proposal.authors or (self.proposer,)

    def written_by(self, actor: str) -> bool:
        return any(same_person(actor, author) for author in self.authors)

    @property
    def first_proposer(self) -> str:
        return self.proposal.first_proposer or self.proposer

    @property
    def reason(self) -> ev.Quote | None:
        """Why it was proposed, and in whose words."""
        reason = self.proposal.reason
        return ev.Quote(self.proposer, reason) if reason else self.proposal.carried_reason

    @property
    def waiting(self) -> bool:
        return self.status == "candidate" and self.successor is None

    def is_outdated(self, scheduled_by_loopy: bool) -> bool:
        """Whether it is undecided, and its verdict is not that of the rules which apply now."""
        judged_by = self.proposal.rules, self.proposal.scheduled_by_loopy
        return self.status == "candidate" and judged_by != (RULES_VERSION, scheduled_by_loopy)

    def is_stale(self, revision: Revision, source_hash: str | None) -> bool:
        adopted_hash = self.proposal.spec_hash if self.proposal.adopted else None
        return self.status == "candidate" and is_stale(
            self.proposal.base_hash, adopted_hash, revision, source_hash
        )


class Waiting(Struct, frozen=True):
    """As much of a waiting candidate as it takes to count or to choose it."""

    id: str
    seq: int
    proposer: str
    base_hash: str
    adopted_hash: str | None


def fold_candidate(events: Iterable[ev.Event]) -> Candidate | None:
    candidate = None
    for event in events:
        if isinstance(event.fact, ev.Proposed) and event.candidate:
            candidate = Candidate(
                event.candidate,
                event.actor,
                event.fact,
                seq=event.seq,
                proposed_at=event.at,
                updated_at=event.at,
                imported=event.surface == "import",
            )
        elif candidate:
            candidate = _evolve(candidate, event)
    return candidate


def _evolve(candidate: Candidate, event: ev.Event) -> Candidate:
    if status := STATUS_AFTER.get(type(event.fact)):
        candidate = replace(candidate, status=status, updated_at=event.at)
    match event.fact:
        case ev.Activated(reason=reason, waivers=waivers, revision=revision, ends_trial=trial):
            decision = Decision(event.actor, reason, event.at, waivers)
            candidate = replace(candidate, previous=revision.previous, ended_trial=trial)
            return replace(candidate, decision=decision, activation=decision)
        case ev.Rejected() | ev.Withdrawn() | ev.RolledBack() | ev.Unwound() as fact:
            decision = Decision(event.actor, fact.reason, event.at, ())
            return replace(candidate, decision=decision, withdrawn=isinstance(fact, ev.Withdrawn))
        case ev.Reproposed(successor=successor):
            return replace(candidate, successor=successor)
        case ev.Redacted():
            return replace(candidate, redacted=True)
        case ev.BaseRedacted():
            return replace(candidate, base_redacted=True)
    return candidate


def is_stale(base_hash: str, adopted_hash: str | None, revision: Revision, source_hash: str | None) -> bool:
    """Whether a pending candidate's base is not installed. An adopted edit may stand in for its base."""
    return base_hash != revision.spec_hash or source_hash not in (base_hash, adopted_hash or base_hash)


def same_person(one: str, other: str) -> bool:
    return one.strip().casefold() == other.strip().casefold()
