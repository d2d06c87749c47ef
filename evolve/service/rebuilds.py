"""Rebuilds compiled output that is out of date, or that was changed outside loopyd."""

from evolve.errors import Refused
from evolve.lifecycle import events as ev
from evolve.lifecycle.decide import building
from evolve.lifecycle.decide.plan import Plan
from evolve.lifecycle.loop import Loop
from evolve.lifecycle.values import Caller, Revision
from evolve.service.home import Home
from evolve.service.protocol.building import Builder
from evolve.service.protocol.exclusive import Exclusive
from evolve.service.protocol.facts import LoopFacts
from evolve.service.protocol.session import Attempt, Session, recording_refusals
from evolve.service.protocol.switch import switch
from evolve.service.protocol.vouching import check_output
from evolve.store.claims import REBUILD

Ruling = tuple[Plan | None, ev.Rebuilding]


def rebuild(home: Home, caller: Caller, loop_id: str, *, retire_runs: bool = False) -> Revision:
    attempt = Attempt("rebuild", loop_id)
    with recording_refusals(home, caller, attempt):
        check_output(home, caller, loop_id)  # A run may be parked on it.
    with recording_refusals(home, caller, attempt), Exclusive(home, caller, attempt) as exclusive:

        def rules(facts: LoopFacts) -> Ruling:
            loop, situation = facts.loop, facts.situation()
            rebuilding = building.rebuild(loop, situation)
            exposed = facts.exposed_runs(loop.source)
            return building.retire_exposed(loop, situation, exposed, retire=retire_runs), rebuilding

        def begin(session: Session, loop: Loop, ruling: Ruling) -> tuple[Revision, int]:
            retiring, rebuilding = ruling
            exclusive.claim(loop, REBUILD)
            if retiring:
                switch(session, loop, retiring)
                home.tell(*retiring.notices)
            return loop.revision, session.append(loop_id, ev.NewEvent(rebuilding, loop.revision.active))

        revision, seq = exclusive.decide(rules, begin)
        failure = Builder(home, caller, loop_id, exclusive.begin_work()).build()
    if failure:
        raise Refused(
            "rebuild-failed",
            f"could not rebuild `{loop_id}`: {failure.message}",
            hint=f"mend that, then run `loopyd rebuild {loop_id}` again",
            details=failure.details,
        )
    exclusive.claims.mark_reported(seq)  # That finishes any decision which was cut short in its rebuild.
    return revision
