"""Clears runs out of a loop's way: one that cannot go on, or a lock that no run holds."""

import os
from collections.abc import Iterator
from pathlib import Path

from evolve.host.processes import may_be_loopy, works_in
from evolve.host.run_control import break_lock, retired_folder
from evolve.host.run_directory import LOCK
from evolve.lifecycle import events as ev
from evolve.lifecycle.decide import runs as rules
from evolve.lifecycle.decide.plan import Plan, Situation
from evolve.lifecycle.loop import Loop
from evolve.lifecycle.values import Caller, Running
from evolve.service.claims import loopys_claims, running
from evolve.service.home import Home
from evolve.service.protocol.changes import change
from evolve.service.protocol.exclusive import Exclusive
from evolve.service.protocol.facts import LoopFacts
from evolve.service.protocol.session import Attempt, Session, recording_refusals


def retire(home: Home, caller: Caller, loop_id: str, run: str, reason: str | None) -> list[str]:
    """Returns what the caller should know, as `unlock` does."""

    def retiring(facts: LoopFacts, situation: Situation, reason: str) -> Plan:
        return rules.retire(facts.loop, situation, run, facts.runs.folder_of(run) is not None, reason)

    done = change(home, caller, Attempt("retire", loop_id, reason), retiring)
    return [f"its folder is now `{retired_folder(Path('runs', Path(run).name), done.seq)}`, beside `runs`"]


def unlock(home: Home, caller: Caller, loop_id: str, reason: str) -> list[str]:
    attempt = Attempt("unlock", loop_id, reason)
    with recording_refusals(home, caller, attempt) as reason, Exclusive(home, caller, attempt) as exclusive:

        def judge(facts: LoopFacts) -> dict[Running, ev.Unlocked]:
            return rules.unlock(facts.loop, dict(_suspects(facts)), reason)

        def act(session: Session, _loop: Loop, false: dict[Running, ev.Unlocked]) -> list[str]:
            for lock, unlocked in false.items():
                seq = session.append(loop_id, ev.NewEvent(unlocked))
                if lock.kind == "claim":
                    home.scheduler.withdraw(loop_id, lock.pid)
                elif lock.file:
                    break_lock(Path(lock.file), seq)
            return [f"broke the lock of run `{lock.run_id}` in `{lock.file}`" for lock in false]

        return exclusive.decide(judge, act)


def _suspects(facts: LoopFacts) -> Iterator[tuple[Running, bool]]:
    """All that shows the loop as running, each with whether it may really be a run."""
    home, loop = facts.home, facts.loop
    try:
        for found in running(home, loop.id, loopys_claims(home)[0], facts.runs):
            is_loopy = found.file is None or may_be_loopy(found.pid, os.stat(found.file).st_uid)
            yield found, is_loopy or works_in(found.pid, loop.revision.path)
    except OSError as error:
        # A run writes a short, plain file. One that we are only not allowed to read may be a run's.
        path = Path(error.filename or "")
        if path.name != LOCK or isinstance(error, PermissionError):
            raise
        yield Running("journal-lock", path.parent.name, 0, str(path)), False
