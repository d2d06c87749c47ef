"""The overview: every loop, and what about it needs attention."""

from collections.abc import Collection, Iterable, Iterator, Mapping

from msgspec.structs import replace

from evolve.errors import LoopydError, cause_of
from evolve.host.scheduler import Slot
from evolve.lifecycle import events as ev
from evolve.lifecycle.candidate import is_stale
from evolve.lifecycle.decide.drift import ways_out_of_drift
from evolve.lifecycle.loop import Loop
from evolve.service.claims import loopys_claims, running
from evolve.service.home import Home
from evolve.service.inspection import awaits_import, inspect, observe, revision_of
from evolve.service.output import output_of, stale_siblings
from evolve.service.records.loops import FailedFiring, Interrupted, LoopRecord, LoopReport, OnHold, Order
from evolve.service.runs import runs_of
from evolve.store import views
from evolve.store.files import kept_file
from evolve.store.stream import Stream

LAST_FIRING = """SELECT seq, at, json_extract(data, '$.exit_status') FROM events
                 WHERE type = 'run-ended' AND loop = ? AND seq > ? ORDER BY seq DESC LIMIT 1"""
LAST_RETIRED = "SELECT max(seq) FROM events WHERE type = 'run-retired' AND loop = ?"


def overview(
    home: Home,
    *,
    after: str = "",
    limit: int | None = None,
    activity: bool = True,
    only: Collection[str] | None = None,
) -> list[LoopRecord]:
    """By id. Without `activity`, it leaves `pending`, `stale` and `running` blank."""
    claims = loopys_claims(home)[0] if activity else None
    with home.database.reading() as stream:
        found = installed_loops(home, stream, after, limit, only)
        return [_describe(home, stream, loop, claims) for loop in found]


def one_loop(home: Home, loop_id: str) -> LoopRecord:
    with home.database.reading() as stream:
        loop = inspect(home, stream, loop_id)
        record = _describe(home, stream, loop, loopys_claims(home)[0])
    return replace(record, notices=tuple(_left_by_last_change(home, loop)))


def loop_report(home: Home, loop_id: str, notices: Iterable[str] = ()) -> LoopReport:
    return LoopReport(one_loop(home, loop_id), tuple(notices))


def installed_loops(
    home: Home, stream: Stream, after: str = "", limit: int | None = None, only: Collection[str] | None = None
) -> Iterator[Loop]:
    entries, count = home.registry.entries(), 0
    # The record's loops too, since another tool may have taken one out of the registry.
    ids = {*entries, *views.installed_loops(stream, after, limit or -1), *stream.maybe_interrupted()}
    for loop_id in sorted(each for each in (ids if only is None else only) if each > after):
        state, entry = stream.state(loop_id), entries.get(loop_id)
        revision = (
            state.intent.revision if isinstance(state.intent, ev.Installing) else revision_of(state, entry)
        )
        if revision and (state.installed or entry or state.intent):
            yield observe(loop_id, state, revision, entry)
            if (count := count + 1) == limit:
                return


def _describe(home: Home, stream: Stream, loop: Loop, claims: Mapping[str, Slot] | None) -> LoopRecord:
    record = _recorded(loop)
    try:
        record = replace(record, needs_import=awaits_import(home, loop))
        if claims is not None:
            record = _with_candidates(home, stream, loop, record)
        if not loop.installed:
            return record
        record, runs = _with_output(loop, record), runs_of(home, loop)
        if claims is not None:
            record = replace(record, running=next(running(home, loop.id, claims, runs), None))
        return replace(
            record, attention=tuple(runs.needing_attention()), failed_firing=_failed_firing(stream, loop)
        )
    except (OSError, LoopydError) as error:
        return replace(record, trouble=record.trouble or cause_of(error))


def _with_candidates(home: Home, stream: Stream, loop: Loop, record: LoopRecord) -> LoopRecord:
    counts, adopted_by, source_hash = {False: 0, True: 0}, None, loop.disk.source_hash
    for (base_hash, adopted_hash), count in home.pending.of(stream, loop.id).items():
        counts[is_stale(base_hash, adopted_hash, loop.revision, source_hash)] += count
        if adopted_hash and adopted_hash == source_hash and loop.drift:
            adopted_by = views.waiting_with(stream, loop.id, adopted_hash, adopted=True)[0]
    return replace(record, pending=counts[False], stale=counts[True], adopted_by=adopted_by)


def _with_output(loop: Loop, record: LoopRecord) -> LoopRecord:
    output = output_of(loop)
    drift = loop.drift or output.drift
    return replace(
        record,
        drifted=drift is not None,
        drift=drift,
        source_drifted=loop.drift is not None,
        drift_hint=ways_out_of_drift(loop) if loop.drift else None,
        changed_output=output.changed,
        stale_siblings=() if loop.drift else tuple(stale_siblings(loop, loop.source)),
        compiled=output.compiled,
        out_of_date=output.out_of_date,
    )


def _failed_firing(stream: Stream, loop: Loop) -> FailedFiring | None:
    """A change or a retired run is a fresh start."""
    changed = loop.state.last_change
    last = stream.connection.execute(LAST_FIRING, (loop.id, changed.seq if changed else 0)).fetchone()
    seq, at, exit_status = last or (0, 0, 0)
    if not exit_status:
        return None
    (retired,) = stream.connection.execute(LAST_RETIRED, (loop.id,)).fetchone()
    return FailedFiring(at, exit_status) if seq > (retired or 0) else None


def _recorded(loop: Loop) -> LoopRecord:
    state, revision = loop.state, loop.revision
    begun, hold, order = state.interrupted, state.hold, state.order
    handed_to_loopy = loop.disk.scheduler_authority == "operator"
    return LoopRecord(
        id=loop.id,
        path=revision.path,
        target=revision.target,
        spec_hash=revision.spec_hash,
        source_hash=loop.disk.source_hash,
        scheduler_authority="operator" if loop.scheduled_by_loopy else loop.disk.scheduler_authority,
        installed=loop.installed,
        installed_at=loop.disk.installed_at,
        active=revision.active,
        previous=revision.previous,
        pending=0,
        stale=0,
        drifted=False,
        out_of_date=state.out_of_date,
        interrupted=Interrupted(begun.fact.type, begun.actor, begun.at, begun.candidate) if begun else None,
        hold=OnHold(hold.actor, hold.reason, hold.at, bypassed=handed_to_loopy) if hold else None,
        order=Order(revision.active, order.approver.actor, order.trial, order.expires_at) if order else None,
        trouble=loop.disk.unreadable and f"its source cannot be read: {loop.disk.unreadable}",
        policy=state.policy,
    )


def _left_by_last_change(home: Home, loop: Loop) -> Iterator[str]:
    last = loop.state.last_change.fact if loop.state.last_change else None
    if isinstance(last, ev.Outcome) and last.new_trigger and loop.source and not loop.drift:
        from evolve.service.queries.triggers import trigger_notices

        yield from trigger_notices(home, loop, loop.source)
    if (
        isinstance(last, ev.Restored)
        and last.edit
        and (kept := home.root / kept_file(loop.id, last.edit)).exists()
    ):
        yield f"the edit that was restored over is kept in `{kept}`"
