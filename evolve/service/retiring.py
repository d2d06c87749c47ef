"""Clears runs out of a loop's way: one that cannot go on, or a lock that no run holds."""

import os
from pathlib import Path

from evolve.host.processes import may_be_loopy, works_in
from evolve.host.run_control import break_lock, retired_folder
from evolve.lifecycle import events as ev
from evolve.lifecycle.decide import runs as rules
from evolve.lifecycle.decide.plan import Plan, Surroundings
from evolve.lifecycle.loop import Loop
from evolve.lifecycle.values import Caller, Running
from evolve.service.claims import loopys_claims, running
from evolve.service.home import Home
from evolve.service.protocol.changes import change
from evolve.service.protocol.exclusive import Exclusive
from evolve.service.protocol.facts import Facts
from evolve.service.protocol.session import Attempt, Session, recording_refusals
from evolve.wording import as_unicode


def retire(home: Home, caller: Caller, loop_id: str, run: str, reason: str | None) -> list[str]:
    """Returns what the caller should know, as `unlock` does."""
    folder: Path | None = None

    def retiring(facts: Facts, around: Surroundings, reason: str) -> Plan:
        nonlocal folder
        folder = facts.runs.folder_of(run)
        return rules.retire(facts.loop, around, run, folder is not None, reason)

    seq = change(home, caller, Attempt("retire", loop_id, reason), retiring).seq
    return [as_unicode(f"its folder is now `{retired_folder(folder, seq)}`")] if folder else []


def unlock(home: Home, caller: Caller, loop_id: str, reason: str) -> list[str]:
    attempt = Attempt("unlock", loop_id, reason)
    with recording_refusals(home, caller, attempt) as reason, Exclusive(home, caller, attempt) as alone:

        def judge(facts: Facts) -> dict[Running, ev.Unlocked]:
            found = running(home, loop_id, loopys_claims(home)[0], facts.runs)
            return rules.unlock(facts.loop, {each: _may_be_a_run(facts.loop, each) for each in found}, reason)

        def act(session: Session, _loop: Loop, false: dict[Running, ev.Unlocked]) -> list[str]:
            for lock, unlocked in false.items():
                seq = session.append(loop_id, ev.NewEvent(unlocked))
                if lock.kind == "claim":
                    home.scheduler.withdraw(loop_id, lock.pid)
                elif lock.file:
                    break_lock(Path(lock.file), seq)
            return [f"`{lock.file}` no longer names pid {lock.pid}" for lock in false]

        return alone.decide(judge, act)


def _may_be_a_run(loop: Loop, found: Running) -> bool:
    if found.file is None:
        return True
    return may_be_loopy(found.pid, os.stat(found.file).st_uid) or works_in(found.pid, loop.revision.path)
