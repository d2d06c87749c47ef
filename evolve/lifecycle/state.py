"""State is a fold of events."""

from collections.abc import Iterable
from functools import reduce

from msgspec import Struct
from msgspec.structs import replace

from evolve.lifecycle import events as ev
from evolve.lifecycle.values import NO_REBUILD, Found, Policy, Revision, Status

HEAD_FACTS = (
    ev.Intent,
    ev.Outcome,
    ev.Failed,
    ev.Abandoned,
    ev.Rebuilding,
    ev.Rebuilt,
    ev.PolicySet,
    ev.FixturesSet,
)
"""What `Loop` is folded from. Each overwrites its part, so the latest of each type is enough."""

STATUS_AFTER: dict[type[ev.Fact], Status] = {
    ev.Activated: "active",
    ev.Reinstated: "active",
    ev.Superseded: "superseded",
    ev.Rejected: "rejected",
    ev.RolledBack: "rolled-back",
    ev.Unwound: "rolled-back",
}
CANDIDATE_FACTS = (ev.Proposed, ev.Redacted, *STATUS_AFTER)


class Loop(Struct, frozen=True):
    revision: Revision | None = None
    installed: bool = False
    interrupted: ev.Event | None = None
    """An intent with no outcome."""
    compiled: bool = False
    """Whether the artifact was a compiled one at the last change."""
    unbuilt: bool = False
    policy: Policy = Policy()
    fixtures: dict[str, str] = {}

    @property
    def intent(self) -> ev.Intent | None:
        fact = self.interrupted.fact if self.interrupted else None
        return fact if isinstance(fact, ev.Intent) else None

    @property
    def out_of_date(self) -> bool:
        return self.unbuilt and self.policy.rebuild != NO_REBUILD


class Candidate(Struct, frozen=True):
    id: str
    proposer: str
    proposal: ev.Proposed
    status: Status = "candidate"
    previous: str | None = None
    """What was active when this was activated."""
    redacted: bool = False


def fold_loop(events: Iterable[ev.Event]) -> Loop:
    return reduce(evolve_loop, events, Loop())


def evolve_loop(loop: Loop, event: ev.Event) -> Loop:
    match event.fact:
        case ev.Intent():
            return replace(loop, interrupted=event)
        case ev.Installed(revision=revision, compiled=compiled):
            return replace(loop, interrupted=None, revision=revision, compiled=compiled, installed=True)
        case ev.Uninstalled():
            return replace(loop, interrupted=None, installed=False)
        case ev.Outcome(revision=revision, compiled=compiled):
            return replace(loop, interrupted=None, revision=revision, compiled=compiled, unbuilt=compiled)
        case ev.Failed() | ev.Abandoned():
            return replace(loop, interrupted=None)
        case ev.Rebuilding() | ev.Rebuilt():
            return replace(loop, unbuilt=isinstance(event.fact, ev.Rebuilding))
        case ev.PolicySet(policy=policy):
            return replace(loop, policy=policy)
        case ev.FixturesSet(fixtures=fixtures):
            return replace(loop, fixtures=fixtures)
    return loop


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


def drift(revision: Revision, found: Found) -> str | None:
    """How the disk differs from the record, if it does."""
    if found.source_hash is None:
        return "loop.source.yaml is missing"
    if found.source_hash != revision.spec_hash:
        return "loop.source.yaml was changed outside loopyd"
    if found.registry_hash is None:
        return "its registry entry was removed outside loopyd"
    if (found.registry_hash, found.registry_path) != (revision.spec_hash, revision.path):
        return "its registry entry was changed outside loopyd"
    return None


def is_stale(base_hash: str, adopted_hash: str | None, revision: Revision, source_hash: str | None) -> bool:
    """Whether a pending candidate's base is not installed. An adopted edit may stand in for its base."""
    return base_hash != revision.spec_hash or source_hash not in (base_hash, adopted_hash or base_hash)
