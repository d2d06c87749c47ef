"""Runs a host's command so that it never overlaps a change, and only on the recorded revision."""

import sqlite3
from collections.abc import Sequence
from contextlib import suppress

from evolve.errors import LoopydError, Refused, cause_of
from evolve.host.children import run_attached
from evolve.host.inputs import inputs_hash
from evolve.lifecycle import events as ev
from evolve.lifecycle.decide.runs import start_run
from evolve.lifecycle.loop import Loop
from evolve.lifecycle.values import Caller
from evolve.service.home import Home, now
from evolve.service.protocol.exclusive import Exclusive
from evolve.service.protocol.facts import LoopFacts
from evolve.service.protocol.session import Attempt, Session, recording_refusals, writing
from evolve.service.protocol.vouching import awaits_first_check, check_output
from evolve.service.runs import runs_of

COULD_NOT_START = 127


def execute(home: Home, caller: Caller, loop_id: str, argv: Sequence[str]) -> int:
    """Returns the command's exit status. Its words may hold a secret, so they are not recorded."""
    _settle_order(home, caller, loop_id)
    attempt = Attempt("exec", loop_id)
    with recording_refusals(home, caller, attempt):
        check_output(home, caller, loop_id)
    with recording_refusals(home, caller, attempt), Exclusive(home, caller, attempt) as exclusive:

        def begin(session: Session, loop: Loop, started: ev.RunStarted) -> tuple[Loop, int]:
            exclusive.claim(loop, f"exec-{session.stream.head()[0] + 1}")
            return loop, session.append(loop_id, ev.NewEvent(started, loop.revision.active))

        loop, seq = exclusive.decide(_start, begin)
        if loop.scheduled_by_loopy:
            home.tell(f"Loopy's scheduler starts `{loop_id}` too: a trigger beside it runs the loop twice")
        ended = _run(home, loop, seq, argv, exclusive.begin_work())
        try:
            with writing(home, caller) as session:
                session.append(loop_id, ev.NewEvent(ended, loop.revision.active))
        except (OSError, sqlite3.Error, LoopydError) as error:  # It did run, so its status must get through.
            home.tell(f"the run ended, but recording that failed: {cause_of(error)}")
    if loop.state.order:
        _settle_order(home, caller, loop_id)
    return ended.exit_status


def _run(home: Home, loop: Loop, seq: int, argv: Sequence[str], claim: int) -> ev.RunEnded:
    on_trial = bool(loop.state.order and loop.state.order.trial)
    # A command that meets another process's lock fails, through no fault of the revision.
    inconclusive = on_trial and _has_live_journal(home, loop)
    began = now()
    try:
        status = run_attached(argv, loop.revision.path, claim)
    except OSError as error:
        home.tell(f"could not start the command, in the artifact folder and with no shell: {cause_of(error)}")
        return ev.RunEnded(seq, COULD_NOT_START, inconclusive=on_trial)
    if on_trial and not (status or inconclusive):
        from evolve.service.orders import showed_nothing

        with suppress(OSError):
            inconclusive = showed_nothing(runs_of(home, loop), began)
    return ev.RunEnded(seq, status, inconclusive)


def _start(facts: LoopFacts) -> ev.RunStarted:
    loop, overdue = facts.loop, None
    if loop.state.order:
        from evolve.service.orders import why_due

        overdue = why_due(facts)
    inputs = inputs_hash(loop.revision.path, loop.revision.target)
    started = start_run(loop, facts.situation(journals=False), inputs, overdue)
    if awaits_first_check(loop):
        raise Refused("moved-on", f"`{loop.id}` changed while its output was checked", hint="try again")
    return started


def _has_live_journal(home: Home, loop: Loop) -> bool:
    with suppress(OSError):
        return any(runs_of(home, loop).running())
    return False


def _settle_order(home: Home, caller: Caller, loop_id: str) -> None:
    """Whatever stops it is said, and is no reason to lose a run's status. `start_run` checks again."""
    try:
        with home.database.reading() as stream:
            state = stream.state(loop_id)
        if state.order or state.interrupted or state.left_unbuilt_by_order:
            from evolve.service.orders import settle

            settle(home, caller, loop_id)
    except (OSError, sqlite3.Error, LoopydError) as error:
        home.tell(f"could not settle the standing order on `{loop_id}`: {cause_of(error)}")
