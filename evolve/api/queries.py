"""Handlers that change nothing. Each docstring is its route's summary in the OpenAPI document."""

from flask import Response

from evolve import __version__
from evolve.api import shapes
from evolve.api.call import Call
from evolve.api.guards import MAX_REQUEST_BYTES
from evolve.service.queries import catalogue, diffs, loops, outcomes, previews, reviews, timeline


def health(_call: Call, asked: shapes.Query) -> shapes.Ok:
    """Whether the server is up."""
    return shapes.Ok(True)


def session(call: Call, asked: shapes.Query) -> shapes.Identity:
    """The token's role, and the actor that is recorded when a body names none."""
    caller = call.bearer.caller(None)
    return shapes.Identity(caller.role, caller.actor, bool(call.bearer.name), __version__, MAX_REQUEST_BYTES)


def gates(_call: Call, asked: shapes.Query) -> shapes.Gates:
    """Every gate, explained."""
    return shapes.Gates(catalogue.gates())


def overview(call: Call, asked: shapes.LoopsQuery) -> shapes.Loops:
    """The loops by id, with what needs attention."""
    found = loops.overview(call.home, after=asked.after, limit=asked.limit and asked.limit + 1)
    page = found[: asked.limit]
    return shapes.Loops(page, page[-1].id if len(found) > len(page) else None)


def loop(call: Call, asked: shapes.Query) -> shapes.OneLoop:
    """One loop, and a version that changes whenever its candidates or history may have."""
    version = reviews.version(call.home, call.loop)
    return shapes.OneLoop(loops.loop(call.home, call.loop), version)


def candidates(call: Call, asked: shapes.CandidatesQuery) -> Response:
    """The loop's candidates in every state, newest first."""
    return call.listing.reply(call.request, call.loop, asked)


def candidate(call: Call, asked: shapes.ReviewQuery) -> shapes.OneCandidate:
    """One candidate, with its precedents and its text diff."""
    record = reviews.candidate(call.home, call.loop, call.candidate)
    if not asked.diff or record.damaged or record.redacted:
        return shapes.OneCandidate(record)
    return shapes.OneCandidate(record, diffs.of_candidate(call.home, call.loop, record.id, asked.context))


def history(call: Call, asked: shapes.HistoryQuery) -> shapes.History:
    """The loop's decisions and refusals, newest first."""
    found = timeline.decisions(
        call.home, call.loop, limit=asked.limit + 1, before=asked.before, candidate=asked.candidate
    )
    page = found[: asked.limit]
    return shapes.History(page, page[-1].seq if len(found) > len(page) else None)


def run_outcomes(call: Call, asked: shapes.Query) -> outcomes.Outcomes:
    """How the runs that started under each revision ended."""
    return outcomes.outcomes(call.home, call.loop)


def source(call: Call, asked: shapes.Query) -> shapes.Source:
    """The text of a revision: `installed`, `original` or a candidate."""
    return shapes.Source(diffs.text_of(call.home, call.loop, call.revision))


def difference(call: Call, asked: shapes.DiffQuery) -> diffs.Difference:
    """The changes, gates and text diff from one revision to another."""
    return diffs.between(call.home, call.loop, asked.base, asked.to, asked.context)


def hand_edit(call: Call, asked: shapes.Query) -> diffs.Difference:
    """How the source on disk differs from the recorded revision."""
    return previews.preview(call.home, call.loop, None)


def check(call: Call, asked: shapes.Draft) -> diffs.Difference:
    """What proposing a draft would find. Nothing is recorded."""
    return previews.preview(call.home, call.loop, asked.yaml.encode())
