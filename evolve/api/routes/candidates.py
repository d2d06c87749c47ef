"""Proposing and reviewing."""

from flask import Response

from evolve.api.call import Call
from evolve.api.routes.route import API, CANDIDATE, EVOLUTION, Route
from evolve.api.shapes import (
    Body,
    Candidates,
    CandidatesQuery,
    Context,
    Name,
    Query,
    Signed,
)
from evolve.comparator.textdiff import Hunk
from evolve.service import proposals
from evolve.service.queries import catalogue, diffs, previews, reviews
from evolve.service.queries.catalogue import GateEntry
from evolve.service.queries.diffs import INSTALLED
from evolve.service.records import Record
from evolve.service.records.candidates import CandidateRecord


class ReviewQuery(Query, frozen=True):
    diff: bool = True
    context: Context = 3


class DiffQuery(Query, frozen=True):
    base: Name
    to: Name = INSTALLED
    context: Context = 3


class Draft(Body, frozen=True, kw_only=True):
    yaml: str


class Proposal(Signed, frozen=True, kw_only=True):
    yaml: str


class Gates(Record, frozen=True):
    gates: list[GateEntry]


class OneCandidate(Record, frozen=True):
    candidate: CandidateRecord
    diff: tuple[Hunk, ...] | None = None


class SpecText(Record, frozen=True):
    yaml: str


def gates(_call: Call, asked: Query) -> Gates:
    """Every gate, explained."""
    return Gates(catalogue.gates())


def candidates(call: Call, asked: CandidatesQuery) -> Response:
    """The loop's candidates in every state, newest first."""
    return call.listing.reply(call.request, call.loop, asked)


def propose(call: Call, asked: Proposal) -> OneCandidate:
    """Evaluate and record a candidate, even one with a fatal gate."""
    caller = call.caller(asked.actor)
    return OneCandidate(proposals.propose(call.home, caller, call.loop, asked.yaml.encode()))


def candidate(call: Call, asked: ReviewQuery) -> OneCandidate:
    """One candidate, with its precedents and its text diff."""
    record = reviews.candidate(call.home, call.loop, call.candidate)
    if not asked.diff or record.damaged or record.redacted:
        return OneCandidate(record)
    return OneCandidate(record, diffs.of_candidate(call.home, call.loop, record.id, asked.context))


def propose_again(call: Call, asked: Signed) -> OneCandidate:
    """Propose an earlier candidate's bytes afresh, against what is installed now."""
    caller = call.caller(asked.actor)
    return OneCandidate(proposals.propose_again(call.home, caller, call.loop, call.candidate))


def check(call: Call, asked: Draft) -> diffs.Difference:
    """What proposing a draft would find. Nothing is recorded."""
    return previews.preview(call.home, call.loop, asked.yaml.encode())


def hand_edit(call: Call, asked: Query) -> diffs.Difference:
    """How the source on disk differs from the recorded revision."""
    return previews.preview(call.home, call.loop, None)


def adopt(call: Call, asked: Signed) -> OneCandidate:
    """Turn a hand edit of the source into a candidate."""
    return OneCandidate(proposals.adopt(call.home, call.caller(asked.actor), call.loop))


def source(call: Call, asked: Query) -> SpecText:
    """The text of a revision: `installed`, `original` or a candidate."""
    return SpecText(diffs.text_of(call.home, call.loop, call.revision))


def difference(call: Call, asked: DiffQuery) -> diffs.Difference:
    """The changes, gates and text diff from one revision to another."""
    return diffs.between(call.home, call.loop, asked.base, asked.to, asked.context)


ROUTES = (
    Route("GET", f"{API}/gates", gates),
    Route("GET", f"{EVOLUTION}/candidates", candidates, streams=Candidates),
    Route("POST", f"{EVOLUTION}/candidates", propose, 201),
    Route("GET", CANDIDATE, candidate),
    Route("POST", f"{CANDIDATE}/repropose", propose_again, 201),
    Route("POST", f"{EVOLUTION}/check", check),
    Route("GET", f"{EVOLUTION}/drift", hand_edit),
    Route("POST", f"{EVOLUTION}/adopt", adopt, 201),
    Route("GET", f"{EVOLUTION}/revisions/<revision>", source),
    Route("GET", f"{EVOLUTION}/diff", difference),
)
