"""Reading the record."""

from typing import Annotated

from msgspec import Meta

from evolve.api.call import Call
from evolve.api.routes.route import API, EVOLUTION, Route
from evolve.api.shapes import Count, Name, PageSize, Query
from evolve.lifecycle.events import FACT_TYPES
from evolve.service.audit.export import moments_as_csv
from evolve.service.audit.log import Filter
from evolve.service.queries import timeline
from evolve.service.queries.timeline import Moment
from evolve.service.records import Record

Time = Annotated[int, Meta(ge=0, lt=2**53, description="Unix milliseconds.")]


class HistoryQuery(Query, frozen=True):
    candidate: Name | None = None
    before: Count | None = None
    limit: PageSize = 50


class AuditQuery(Query, frozen=True):
    loop: Name | None = None
    actor: Name | None = None
    gate: Name | None = None
    type: Annotated[str, Meta(description="Event types, with commas.")] = ""
    since: Time | None = None
    until: Time | None = None
    decisions: Annotated[bool, Meta(description="Only what the loops' timelines show.")] = False
    before: Count | None = None
    limit: PageSize = 50


class CsvQuery(AuditQuery, frozen=True):
    limit: Annotated[int, Meta(ge=1, le=10_000)] = 10_000


class History(Record, frozen=True):
    history: list[Moment]
    next: int | None = None


class Audit(Record, frozen=True):
    events: list[Moment]
    next: int | None = None
    loops: list[str] | None = None
    types: list[str] | None = None
    """The first page gives these two, as the filters' choices."""


class Csv(Record, frozen=True):
    csv: str
    next: int | None = None


def history(call: Call, asked: HistoryQuery) -> History:
    """The loop's decisions and refusals, newest first."""
    found = timeline.decisions(
        call.home, call.loop, limit=asked.limit + 1, before=asked.before, candidate=asked.candidate
    )
    return History(*_page(found, asked.limit))


def audit(call: Call, asked: AuditQuery) -> Audit:
    """Events across loops, uninstalled ones too, newest first."""
    if asked.before:
        return Audit(*_events(call, asked))
    loops = list(filter(call.bearer.sees, timeline.loops_on_record(call.home)))
    return Audit(*_events(call, asked), loops, sorted(FACT_TYPES))


def audit_csv(call: Call, asked: CsvQuery) -> Csv:
    """The same events as CSV that is safe to open in a spreadsheet."""
    events, following = _events(call, asked)
    return Csv(moments_as_csv(events), following)


def _events(call: Call, asked: AuditQuery) -> tuple[list[Moment], int | None]:
    wanted = Filter(
        loop=asked.loop,
        within=call.bearer.loops,
        actor=asked.actor,
        gate=asked.gate,
        types=tuple(asked.type.replace(",", " ").split()),
        decisions=asked.decisions,
        since=asked.since,
        until=asked.until,
        before=asked.before,
        limit=asked.limit + 1,
    )
    return _page(list(timeline.moments(call.home, wanted))[::-1], asked.limit)


def _page(found: list[Moment], limit: int) -> tuple[list[Moment], int | None]:
    """`found` holds one more than the limit if there is a next page."""
    return found[:limit], found[limit - 1].seq if len(found) > limit else None


ROUTES = (
    Route("GET", f"{EVOLUTION}/history", history),
    Route("GET", f"{API}/audit", audit, scoped=True),
    Route("GET", f"{API}/audit/csv", audit_csv, scoped=True, work="heavy"),
)
