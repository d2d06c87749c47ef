"""A loop's state is a fold of its events."""

from collections.abc import Iterable
from functools import reduce

from msgspec import Struct
from msgspec.structs import replace

from evolve.lifecycle import events as ev
from evolve.lifecycle.values import NO_REBUILD, Policy, Revision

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
"""What `LoopState` is folded from. Each overwrites its part, so the latest of each type is enough."""


class LoopState(Struct, frozen=True):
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


def fold_loop(events: Iterable[ev.Event]) -> LoopState:
    return reduce(evolve_loop, events, LoopState())


def evolve_loop(state: LoopState, event: ev.Event) -> LoopState:
    match event.fact:
        case ev.Intent():
            return replace(state, interrupted=event)
        case ev.Installed(revision=revision, compiled=compiled):
            return replace(state, interrupted=None, revision=revision, compiled=compiled, installed=True)
        case ev.Uninstalled():
            return replace(state, interrupted=None, installed=False)
        case ev.Outcome(revision=revision, compiled=compiled):
            return replace(state, interrupted=None, revision=revision, compiled=compiled, unbuilt=compiled)
        case ev.Failed() | ev.Abandoned():
            return replace(state, interrupted=None)
        case ev.Rebuilding() | ev.Rebuilt():
            return replace(state, unbuilt=isinstance(event.fact, ev.Rebuilding))
        case ev.PolicySet(policy=policy):
            return replace(state, policy=policy)
        case ev.FixturesSet(fixtures=fixtures):
            return replace(state, fixtures=fixtures)
    return state
