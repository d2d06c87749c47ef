"""Rebuilds compiled output that is out of date, or that was changed outside loopyd."""

from evolve.errors import Refused
from evolve.lifecycle import events as ev
from evolve.lifecycle.decide import building
from evolve.lifecycle.loop import Loop
from evolve.lifecycle.values import Caller, Revision
from evolve.service.home import Home
from evolve.service.protocol.building import Builder
from evolve.service.protocol.exclusive import Exclusive
from evolve.service.protocol.facts import LoopFacts
from evolve.service.protocol.session import Attempt, Session, recording_refusals
from evolve.store.claims import REBUILD


def rebuild(home: Home, caller: Caller, loop_id: str) -> Revision:
    attempt = Attempt("rebuild", loop_id)
    warnings: list[str] = []
    with recording_refusals(home, caller, attempt), Exclusive(home, caller, attempt) as exclusive:

        def rules(facts: LoopFacts) -> ev.Rebuilding:
            rebuilding = building.rebuild(facts.loop, situation := facts.situation())
            warnings[:] = building.exposed_runs(facts.loop, situation, facts.runs.defaults())
            return rebuilding

        def begin(session: Session, loop: Loop, rebuilding: ev.Rebuilding) -> tuple[Revision, int]:
            exclusive.claim(loop, REBUILD)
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
    for warning in warnings:
        home.tell(warning)
    return revision
