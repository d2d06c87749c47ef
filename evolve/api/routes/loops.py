"""Loops, and how they run."""

from evolve.api.call import Call
from evolve.api.routes.route import API, EVOLUTION, LOOP, Route
from evolve.api.shapes import Count, Ok, Query, Signed
from evolve.service import rebuilds
from evolve.service.queries import loops, outcomes, reviews
from evolve.service.records import Record
from evolve.service.records.loops import LoopRecord


class LoopsQuery(Query, frozen=True):
    after: str = ""
    limit: Count | None = None


class Loops(Record, frozen=True):
    loops: list[LoopRecord]
    next: str | None = None


class OneLoop(Record, frozen=True):
    loop: LoopRecord
    version: str


def overview(call: Call, asked: LoopsQuery) -> Loops:
    """The loops by id, with what needs attention."""
    found = loops.overview(call.home, after=asked.after, limit=asked.limit and asked.limit + 1)
    page = found[: asked.limit]
    return Loops(page, page[-1].id if len(found) > len(page) else None)


def loop(call: Call, asked: Query) -> OneLoop:
    """One loop, and a version that changes whenever its candidates or history may have."""
    version = reviews.version(call.home, call.loop)
    return OneLoop(loops.one_loop(call.home, call.loop), version)


def rebuild(call: Call, asked: Signed) -> Ok:
    """Rebuild the loop's compiled output."""
    rebuilds.rebuild(call.home, call.caller(asked.actor), call.loop)
    return Ok(True)


def run_outcomes(call: Call, asked: Query) -> outcomes.Outcomes:
    """How the runs that started under each revision ended."""
    return outcomes.outcomes(call.home, call.loop)


ROUTES = (
    Route("GET", f"{API}/loops", overview),
    Route("GET", LOOP, loop),
    Route("POST", f"{LOOP}/rebuild", rebuild),
    Route("GET", f"{EVOLUTION}/outcomes", run_outcomes),
)
