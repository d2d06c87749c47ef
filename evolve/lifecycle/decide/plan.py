"""What every decision that changes a loop is told, what it answers, and the rules that they share."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from evolve.errors import Refused
from evolve.hashing import digest
from evolve.lifecycle import events as ev
from evolve.lifecycle.loop import Loop, Output
from evolve.lifecycle.values import Running
from evolve.wording import listed

MOST_NAMED = 20
RETIRE_IT = "add --retire-runs to set it aside, so that the next firing starts afresh"


class Situation(Struct, frozen=True, kw_only=True):
    """What goes on around a loop at the moment of a decision."""

    now: int = 0
    running: Running | None = None
    unreadable_claims: str | None = None
    """Why Loopy's `scheduler.json` tells nothing. Its scheduler then starts nothing, either."""
    output: Output = Output()
    can_rebuild: bool = False
    read_only: tuple[str, ...] = ()
    """The files that Loopy's compiler would have to write, and cannot."""
    edited_at: int | None = None
    unreported: ev.Event | None = None
    """The loop's latest intent, if it took effect and whoever asked for it never heard that all was done."""


class Impact(Struct, frozen=True, kw_only=True):
    """What replacing the source would do to the loop's runs."""

    broken_runs: tuple[str, ...] = ()
    """Unfinished runs that could not go on afterwards."""
    may_lack_key: bool = False
    """One of those may only seem unfinished, because we cannot verify its journal."""
    exposed_runs: tuple[str, ...] = ()
    """Runs in mid-iteration, which they may have begun on output that is not the approved revision's."""
    dead_runs: tuple[str, ...] = ()
    """Runs that every firing returns to, and that have failed, are damaged, or would be past a cap."""
    completed_runs: tuple[str, ...] = ()
    """Runs that every firing returns to, and that have nothing left to do."""
    new_trigger: bool = False
    stops_scheduler: bool = False
    """Loopy's daemon dies of a cron with no date in the next 400 days."""


class Plan(Struct, frozen=True):
    intent: ev.Intent
    candidate: str | None = None
    content: bytes | None = None
    """The new source, for an intent that writes one."""
    keep: bytes | None = None
    """Bytes to copy to the store first, because nothing is overwritten without a copy."""
    retried: int | None = None
    """The number of the event that is this intent, when it has taken effect already."""
    notices: tuple[str, ...] = ()


class Busy(Refused):
    """The loop is at work, so the same request may succeed later."""


def as_found(loop: Loop, situation: Situation, keep: bytes | None = None) -> dict[str, Any]:
    """The fields of an intent by which recovery can tell how far the change got."""
    return {
        "found_source": loop.disk.source_hash,
        "found_registry": loop.disk.registry_hash,
        "compiled": situation.output.compiled,
        "edited_at": situation.edited_at,
        "changed_output": situation.output.changed,
        "kept": None if keep is None else digest(keep),
    }


def retry(first_try: ev.Event, intent: ev.Intent, *notices: str) -> Plan:
    said = f"this finishes an earlier try by {first_try.actor}, which was cut short: nothing is done twice"
    return Plan(intent, first_try.candidate, retried=first_try.seq, notices=(said, *notices))


def require_active(loop: Loop, expected: str | None) -> None:
    """`expected` is the candidate that the caller saw as active. An empty one, from a script, is none."""
    if expected is not None and expected != loop.revision.active:
        message = f"`{expected[:64]}` is no longer the active revision, or never was"
        raise Refused("moved-on", message, hint=f"look again first: `loopyd evolve list {loop.id}`")


def require_idle(loop: Loop, running: Running | None) -> None:
    if running:
        raise busy(loop.id, running)


def busy(loop_id: str, running: Running) -> Busy:
    holds = "an active scheduler claim" if running.kind == "claim" else "a live journal lock"
    message = f"`{loop_id}` is running: run `{running.run_id}` has {holds if running.file else 'its claim'}"
    where, hint = "", "try again when it has finished; approve, rollback and restore can --wait for that"
    if running.file:
        where = f" in `{running.file}`"
        hint += f". If pid {running.pid} is no run, `loopyd unlock {loop_id} --reason …`"
    return Busy("running", f"{message} (pid {running.pid}){where}", hint=hint)


def require_readable_claims(situation: Situation) -> None:
    """For a step forward. The way back goes on without them."""
    if situation.unreadable_claims:
        raise Refused(
            "bad-host-file", situation.unreadable_claims, hint="mend it, or delete it if it is empty"
        )


def runs_to_retire(loop: Loop, impact: Impact, *, retire: bool) -> tuple[str, ...]:
    if retire:
        return tuple(dict.fromkeys((*impact.broken_runs, *impact.exposed_runs, *impact.dead_runs)))
    if impact.broken_runs:
        raise _would_break(loop, impact)
    require_none_exposed(impact.exposed_runs, f"{RETIRE_IT}; or first `loopyd retire {loop.id} <run>`")
    return ()


def require_none_exposed(runs: Sequence[str], hint: str) -> None:
    if runs:
        message = f"a run may have begun its iteration on output that is not the approved one: {listed(runs)}"
        raise Refused("unfinished-runs", message, hint=hint)


def left_dead(loop: Loop, impact: Impact, retires: Sequence[str]) -> list[str]:
    return [
        f"run `{run}` cannot go on, and every firing returns to it: see `loopyd retire {loop.id} {run}`"
        for run in impact.dead_runs
        if run not in retires
    ]


def _would_break(loop: Loop, impact: Impact) -> Refused:
    runs = impact.broken_runs
    more = f" and {len(runs) - MOST_NAMED:,} more" if len(runs) > MOST_NAMED else ""
    hint = f"{RETIRE_IT}; or let it finish first, or `loopyd retire {loop.id} <run> --reason …`"
    if impact.may_lack_key:
        hint = f"its journal does not verify: set the loop's LOOPY_JOURNAL_KEY, if it has one; or {hint}"
    return Refused(
        "unfinished-runs",
        f"this change would break an unfinished run (`unfinished-runs`): {listed(runs[:MOST_NAMED])}{more}",
        hint=hint,
    )
