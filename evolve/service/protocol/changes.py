"""Carries out a plan: the switch, then the rebuild of compiled output."""

from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from evolve.errors import LoopydError
from evolve.lifecycle import events as ev
from evolve.lifecycle.decide.plan import Plan, Situation, require_none_exposed
from evolve.lifecycle.loop import Loop
from evolve.lifecycle.outcome import writes_source
from evolve.lifecycle.values import Caller
from evolve.service.home import Home
from evolve.service.inspection import inspect, require_changeable
from evolve.service.protocol.exclusive import Exclusive
from evolve.service.protocol.facts import LoopFacts
from evolve.service.protocol.session import Attempt, Session, recording_refusals
from evolve.service.protocol.switch import switch
from evolve.store.claims import REBUILD

Rules = Callable[[LoopFacts, Situation, str], Plan]
"""Gathers what it needs, and calls one function of `lifecycle/decide`. It is given the reason last."""


class PlannedChange(Struct, frozen=True):
    plan: Plan
    rebuilds: bool
    seq: int = 0
    """The number of its intent. A dry run has none."""
    failed_rebuild: LoopydError | None = None


def rehearse(home: Home, caller: Caller, attempt: Attempt, rules: Rules, wait_ms: int = 0) -> PlannedChange:
    """Makes every check, and writes nothing. With a wait, it judges as if the live run had ended."""
    reason = attempt.authorize(caller)
    with home.database.reading() as stream:
        loop = inspect(home, stream, attempt.loop)
        require_changeable(home, loop)
        facts = LoopFacts(home, stream, loop)
        situation = facts.situation()
        if not (wait_ms and situation.running):
            return _planned(facts, situation, rules, reason)
        planned = _planned(facts, replace(situation, running=None), rules, reason)
        notices = (f"it would wait for run `{situation.running.run_id}` to end", *planned.plan.notices)
        return replace(planned, plan=replace(planned.plan, notices=notices))


def change(home: Home, caller: Caller, attempt: Attempt, rules: Rules, wait_ms: int = 0) -> PlannedChange:
    with (
        recording_refusals(home, caller, attempt) as reason,
        Exclusive(home, caller, attempt, wait_ms) as exclusive,
    ):

        def act(session: Session, loop: Loop, planned: PlannedChange) -> PlannedChange:
            exclusive.show_to_loopy(loop, attempt.action, claiming=planned.rebuilds)
            if planned.rebuilds:
                exclusive.claim(loop, REBUILD)
            return replace(planned, seq=planned.plan.retried or switch(session, loop, planned.plan))

        done = exclusive.decide(lambda facts: _planned(facts, facts.situation(), rules, reason), act)
        if not done.rebuilds:
            return done
        from evolve.service.protocol.building import Builder

        builder = Builder(home, caller, attempt.loop, exclusive.begin_work())
        if not isinstance(done.plan.intent, ev.Approved):
            return replace(done, failed_rebuild=builder.build())
        builder.build_or_undo(done.plan.intent.retires)
        return done


def _planned(facts: LoopFacts, situation: Situation, rules: Rules, reason: str) -> PlannedChange:
    plan = rules(facts, situation, reason)
    needed = writes_source(plan.intent) and (not plan.retried or situation.output.out_of_date)
    if needed and plan.retried:  # Its rules looked at the runs only the first time.
        exposed = facts.exposed_runs(facts.loop.source)
        require_none_exposed(exposed, f"finish it with `loopyd rebuild {facts.loop.id} --retire-runs`")
    return PlannedChange(plan, rebuilds=needed and situation.can_rebuild)
