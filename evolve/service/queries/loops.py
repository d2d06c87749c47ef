"""The overview: every loop, and what about it needs attention."""

from collections.abc import Mapping

from msgspec.structs import replace

from evolve.errors import LoopydError, cause_of
from evolve.host.registry import Entry
from evolve.host.scheduler import Claim
from evolve.lifecycle import events as ev
from evolve.lifecycle.state import Loop, is_stale
from evolve.lifecycle.values import Revision
from evolve.service.home import Home
from evolve.service.protocol.claims import claimant, locked_run
from evolve.service.records import Interrupted, LoopRecord
from evolve.service.site import Site, awaits_import, inspect, is_installed, observe, revision_of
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
            loop, entry = stream.loop(loop_id), entries.get(loop_id)
            revision = (
                loop.intent.revision if isinstance(loop.intent, ev.Installing) else revision_of(loop, entry)
            )
            if revision is None or not (is_installed(loop, entry) or loop.intent):
                continue
            try:
                site = observe(loop_id, loop, revision, entry)
                records.append(describe(home, stream, site, claims) if activity else _health(home, site))
            except (OSError, LoopydError) as error:
                records.append(replace(_recorded(loop_id, loop, revision, entry), trouble=cause_of(error)))
    return records


def loop(home: Home, loop_id: str) -> LoopRecord:
    with home.database.reading() as stream:
        return describe(home, stream, inspect(home, stream, loop_id))


def describe(home: Home, stream: Stream, site: Site, claims: Mapping[str, Claim] | None = None) -> LoopRecord:
    pending = stale = 0
    for (base_hash, adopted_hash), count in home.pending.of(stream, site.id).items():
        if is_stale(base_hash, adopted_hash, site.revision, site.found.source_hash):
            stale += count
        else:
            pending += count
    claim = (home.scheduler.claims() if claims is None else claims).get(site.id)
    running = claimant(home, claim) or locked_run(site.revision.path)
    return replace(_health(home, site), pending=pending, stale=stale, running=running, compiled=site.compiled)


def _health(home: Home, site: Site) -> LoopRecord:
    drift = site.drift if site.installed else None
    record = _recorded(site.id, site.loop, site.revision, site.entry)
    return replace(record, drifted=drift is not None, drift=drift, needs_import=awaits_import(home, site))


def _recorded(loop_id: str, loop: Loop, revision: Revision, entry: Entry | None) -> LoopRecord:
    begun = loop.interrupted
    return LoopRecord(
        id=loop_id,
        path=revision.path,
        target=revision.target,
        spec_hash=revision.spec_hash,
        scheduler_authority=entry.scheduler_authority if entry else "host",
        installed=is_installed(loop, entry),
        installed_at=entry.installed_at if entry else None,
        active=revision.active,
        previous=revision.previous,
        pending=0,
        stale=0,
        drifted=False,
        out_of_date=loop.out_of_date,
        interrupted=Interrupted(begun.fact.type, begun.actor, begun.at, begun.candidate) if begun else None,
        policy=loop.policy,
    )
