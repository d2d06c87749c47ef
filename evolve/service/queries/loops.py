"""The overview: every loop, and what about it needs attention."""

from collections.abc import Mapping

from msgspec.structs import replace

from evolve.errors import LoopydError, cause_of
from evolve.host.scheduler import Claim
from evolve.lifecycle import events as ev
from evolve.lifecycle.candidate import is_stale
from evolve.lifecycle.loop import Loop
from evolve.service.claims import claimant, locked_run
from evolve.service.home import Home
from evolve.service.inspection import awaits_import, disk_of, inspect, is_compiled, observe, revision_of
from evolve.service.records.loops import Interrupted, LoopRecord
from evolve.store import views
from evolve.store.stream import Stream


def overview(
    home: Home, *, after: str = "", limit: int | None = None, activity: bool = True
) -> list[LoopRecord]:
    """By id. Without `activity`, it leaves `pending`, `stale`, `running` and `compiled` blank."""
    entries = home.registry.entries()
    claims = home.scheduler.claims() if activity else {}
    records: list[LoopRecord] = []
    with home.database.reading() as stream:
        # The record's loops too, since another tool may have taken one out of the registry.
        ids = {*entries, *views.installed_loops(stream, after, limit or -1), *stream.maybe_interrupted()}
        for loop_id in sorted(each for each in ids if each > after):
            if len(records) == limit:
                break
            state, entry = stream.state(loop_id), entries.get(loop_id)
            revision = (
                state.intent.revision
                if isinstance(state.intent, ev.Installing)
                else revision_of(state, entry)
            )
            if revision is None or not (state.installed or entry or state.intent):
                continue
            try:
                loop = observe(loop_id, state, revision, entry)
                records.append(describe(home, stream, loop, claims) if activity else _health(home, loop))
            except (OSError, LoopydError) as error:
                unreadable = Loop(loop_id, state, revision, disk_of(None, entry))
                records.append(replace(_recorded(unreadable), trouble=cause_of(error)))
    return records


def one_loop(home: Home, loop_id: str) -> LoopRecord:
    with home.database.reading() as stream:
        return describe(home, stream, inspect(home, stream, loop_id))


def describe(home: Home, stream: Stream, loop: Loop, claims: Mapping[str, Claim] | None = None) -> LoopRecord:
    pending = stale = 0
    for (base_hash, adopted_hash), count in home.pending.of(stream, loop.id).items():
        if is_stale(base_hash, adopted_hash, loop.revision, loop.disk.source_hash):
            stale += count
        else:
            pending += count
    claim = (home.scheduler.claims() if claims is None else claims).get(loop.id)
    running = claimant(home, claim) or locked_run(loop.revision.path)
    return replace(
        _health(home, loop), pending=pending, stale=stale, running=running, compiled=is_compiled(loop)
    )


def _health(home: Home, loop: Loop) -> LoopRecord:
    drift = loop.drift if loop.installed else None
    record = _recorded(loop)
    return replace(record, drifted=drift is not None, drift=drift, needs_import=awaits_import(home, loop))


def _recorded(loop: Loop) -> LoopRecord:
    state, revision = loop.state, loop.revision
    begun = state.interrupted
    return LoopRecord(
        id=loop.id,
        path=revision.path,
        target=revision.target,
        spec_hash=revision.spec_hash,
        scheduler_authority=loop.disk.scheduler_authority,
        installed=loop.installed,
        installed_at=loop.disk.installed_at,
        active=revision.active,
        previous=revision.previous,
        pending=0,
        stale=0,
        drifted=False,
        out_of_date=state.out_of_date,
        interrupted=Interrupted(begun.fact.type, begun.actor, begun.at, begun.candidate) if begun else None,
        policy=state.policy,
    )
