"""Reading the record."""

from typing import Annotated

from msgspec import Meta

from evolve.api.call import Call
from evolve.api.routes.route import EVOLUTION, Route
from evolve.api.shapes import Count, Name, Query
from evolve.service.queries import timeline
from evolve.service.queries.timeline import Moment
from evolve.service.records import Record


class HistoryQuery(Query, frozen=True):
    candidate: Name | None = None
    before: Count | None = None
    limit: Annotated[int, Meta(ge=1, le=1000)] = 50


class History(Record, frozen=True):
    history: list[Moment]
    next: int | None = None


def history(call: Call, asked: HistoryQuery) -> History:
    """The loop's decisions and refusals, newest first."""
    found = timeline.decisions(
        call.home, call.loop, limit=asked.limit + 1, before=asked.before, candidate=asked.candidate
    )
    page = found[: asked.limit]
    return History(page, page[-1].seq if len(found) > len(page) else None)


ROUTES = (Route("GET", f"{EVOLUTION}/history", history),)
