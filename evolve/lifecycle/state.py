"""A loop's state is a fold of its events."""

from collections.abc import Iterable
from functools import reduce

from msgspec import Struct
from msgspec.structs import replace

from evolve.lifecycle import events as ev
from evolve.lifecycle.values import NO_REBUILD, Caller, Policy, Revision

HEAD_FACTS = (
    *(ev.Intent, ev.Outcome, ev.Failed, ev.Abandoned, ev.RunRetired, ev.Reinstated),
    *(ev.Rebuilding, ev.Rebuilt, ev.OutputRecorded),
    *(ev.TrialPassed, ev.Kept, ev.Held, ev.Released, ev.Drifted, ev.DriftEnded, ev.PolicySet, ev.FixturesSet),
)
"""What `LoopState` is folded from. Each overwrites its part, so the latest of each type is enough."""


class StandingOrder(Struct, frozen=True):
    """An approver's instruction to roll the active revision back, if its trial fails or its time is up."""

    activation: ev.Event
    """Or the reinstatement with which its trial started again."""
    trial: int | None
    expires_at: int | None

    @property
    def approver(self) -> Caller:
        return Caller(self.activation.actor, self.activation.os_user, "standing-order")


class Hold(Struct, frozen=True):
    actor: str
    at: int
    reason: str
    paused_scheduler: bool


class LoopState(Struct, frozen=True):
    revision: Revision | None = None
    installed: bool = False
    interrupted: ev.Event | None = None
    """An intent with no outcome."""
    last_change: ev.Event | None = None
    """The latest outcome."""
    compiled: bool = False
    """Whether the artifact was a compiled one at the last change."""
    unbuilt: bool = False
    """Whether the source was replaced, or a rebuild begun, since the last rebuild that succeeded."""
    output: dict[str, str] | None = None
    built_from: str | None = None
    """The hash of the spec that `output` was compiled from, if that is known."""
    order: StandingOrder | None = None
    hold: Hold | None = None
    drift_noticed: bool = False
    policy: Policy = Policy()
    fixtures: dict[str, str] = {}

    @property
    def intent(self) -> ev.Intent | None:
        fact = self.interrupted.fact if self.interrupted else None
        return fact if isinstance(fact, ev.Intent) else None

    @property
    def out_of_date(self) -> bool:
        """By the record alone. `Output` also knows what the artifact has become since."""
        return self.unbuilt and self.compiled and self.policy.rebuild != NO_REBUILD

    @property
    def left_unbuilt_by_order(self) -> bool:
        """Nobody is there to finish a standing order's rebuild, so whoever settles orders does."""
        last = self.last_change.fact if self.last_change else None
        return (
            self.out_of_date and isinstance(last, ev.RolledBack) and last.cause in ("trial-failed", "expired")
        )


def fold_loop(events: Iterable[ev.Event]) -> LoopState:
    return reduce(evolve_loop, events, LoopState())


def evolve_loop(state: LoopState, event: ev.Event) -> LoopState:
    match event.fact:
        case ev.Intent():
            return replace(state, interrupted=event)
        case ev.Outcome() as outcome:
            return _changed(replace(state, interrupted=None, last_change=event), event, outcome)
        case ev.Failed() | ev.Abandoned() | ev.RunRetired():
            return replace(state, interrupted=None)
        case ev.Rebuilding():
            return replace(state, unbuilt=True, compiled=True)
        case ev.Rebuilt(spec_hash=spec_hash, output=output):
            return replace(state, unbuilt=False, output=output, built_from=spec_hash, drift_noticed=False)
        case ev.OutputRecorded(output=output):
            return replace(state, output=output)
    return _arranged(state, event)


def _changed(state: LoopState, event: ev.Event, outcome: ev.Outcome) -> LoopState:
    if isinstance(outcome, ev.Uninstalled):
        return replace(state, installed=False)
    state = replace(state, revision=outcome.revision, compiled=outcome.compiled)
    if isinstance(outcome, ev.Installed):
        built_from = state.built_from or outcome.revision.spec_hash
        return replace(state, installed=True, output=outcome.output, built_from=built_from)
    state = replace(state, unbuilt=True, drift_noticed=False)
    match outcome:
        case ev.Activated(trial=trial, expires_at=expires_at):
            return replace(state, order=_order(event, trial, expires_at))
        case ev.RolledBack():
            return replace(state, order=None)
    return state


def _arranged(state: LoopState, event: ev.Event) -> LoopState:
    match event.fact:
        case ev.TrialPassed() if state.order:
            return replace(state, order=_order(state.order.activation, None, state.order.expires_at))
        case ev.Reinstated(trial=trial):
            return replace(state, order=_order(event, trial, None))
        case ev.Kept():
            return replace(state, order=None)
        case ev.Held(reason=reason, paused_scheduler=paused):
            return replace(state, hold=Hold(event.actor, event.at, reason, paused))
        case ev.Released():
            return replace(state, hold=None)
        case ev.Drifted() | ev.DriftEnded():
            return replace(state, drift_noticed=isinstance(event.fact, ev.Drifted))
        case ev.PolicySet(policy=policy):
            return replace(state, policy=policy)
        case ev.FixturesSet(fixtures=fixtures):
            return replace(state, fixtures=fixtures)
    return state


def _order(activation: ev.Event, trial: int | None, expires_at: int | None) -> StandingOrder | None:
    return StandingOrder(activation, trial, expires_at) if trial or expires_at else None
