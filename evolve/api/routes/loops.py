"""Loops, and how they run."""

from evolve.api.call import Call
from evolve.api.routes.route import API, EVOLUTION, LOOP, Route
from evolve.api.shapes import Count, Name, Noted, Ok, Query, Reasoned, Signed
from evolve.service import holds, rebuilds, retiring
from evolve.service.queries import loops, outcomes, reviews
from evolve.service.records import Record
from evolve.service.records.loops import LoopRecord, LoopReport


class LoopsQuery(Query, frozen=True):
    after: str = ""
    limit: Count | None = None


class Loops(Record, frozen=True):
    loops: list[LoopRecord]
    next: str | None = None


class OneLoop(Record, frozen=True):
    loop: LoopRecord
    version: str


class RebuildBody(Signed, frozen=True, kw_only=True):
    retire_runs: bool = False


class RetireBody(Noted, frozen=True, kw_only=True):
    run: Name


def overview(call: Call, asked: LoopsQuery) -> Loops:
    """The loops by id, with what needs attention."""
    limit = asked.limit and asked.limit + 1
    found = loops.overview(call.home, after=asked.after, limit=limit, only=call.bearer.loops)
    page = found[: asked.limit]
    return Loops(page, page[-1].id if len(found) > len(page) else None)


def loop(call: Call, asked: Query) -> OneLoop:
    """One loop, and a version that changes whenever its candidates or history may have."""
    version = reviews.version(call.home, call.loop)
    return OneLoop(loops.one_loop(call.home, call.loop), version)


def rebuild(call: Call, asked: RebuildBody) -> Ok:
    """Rebuild the loop's compiled output."""
    rebuilds.rebuild(call.home, call.caller(asked.actor), call.loop, retire_runs=asked.retire_runs)
    return Ok(True)


def hold(call: Call, asked: Reasoned) -> LoopReport:
    """Stop new runs, and ask a live one to stop."""
    notices = holds.hold(call.home, call.caller(asked.actor), call.loop, asked.reason)
    return loops.loop_report(call.home, call.loop, notices)


def release(call: Call, asked: Noted) -> LoopReport:
    """End a hold."""
    notices = holds.release(call.home, call.caller(asked.actor), call.loop, asked.reason)
    return loops.loop_report(call.home, call.loop, notices)


def retire(call: Call, asked: RetireBody) -> LoopReport:
    """Set a run aside whole, so that the next firing starts afresh."""
    notices = retiring.retire(call.home, call.caller(asked.actor), call.loop, asked.run, asked.reason)
    return loops.loop_report(call.home, call.loop, notices)


def run_outcomes(call: Call, asked: Query) -> outcomes.Outcomes:
    """How the runs that started under each revision ended."""
    return outcomes.outcomes(call.home, call.loop)


ROUTES = (
    Route("GET", f"{API}/loops", overview, scoped=True),
    Route("GET", LOOP, loop),
    Route("POST", f"{LOOP}/rebuild", rebuild, work="decision"),
    Route("POST", f"{LOOP}/hold", hold, work="decision"),
    Route("POST", f"{LOOP}/release", release, work="decision"),
    Route("POST", f"{LOOP}/retire", retire, work="decision"),
    Route("GET", f"{EVOLUTION}/outcomes", run_outcomes, work="heavy"),
)
