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


def overview(home: Home, *, after: str = "", limit: int | None = None) -> list[LoopRecord]:
    """By id. It includes a loop that we recorded and another tool took out of the registry."""
    entries, claims = home.registry.entries(), home.scheduler.claims()
    records: list[LoopRecord] = []
    with home.database.reading() as stream:
        ids = sorted(
            {*entries, *views.installed_loops(stream, after, limit or -1), *stream.maybe_interrupted()}
        )
        for loop_id in (each for each in ids if each > after):
            if len(records) == limit:
                break
            loop, entry = stream.loop(loop_id), entries.get(loop_id)
            intent = loop.interrupted.fact if loop.interrupted else None
            revision = intent.revision if isinstance(intent, ev.Installing) else revision_of(loop, entry)
            if revision is None or not (is_installed(loop, entry) or intent):
                continue
            try:
                records.append(describe(home, stream, observe(loop_id, loop, revision, entry), claims))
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
    drift = site.drift if site.installed else None
    return replace(
        _recorded(site.id, site.loop, site.revision, site.entry),
        pending=pending,
        stale=stale,
        drifted=drift is not None,
        drift=drift,
        running=claimant(home, claim) or locked_run(site.revision.path),
        needs_import=awaits_import(home, site),
    )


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
