"""Proposing and reviewing."""

from flask import Response

from evolve.api.call import Call
from evolve.api.listing import Candidates, CandidatesQuery
from evolve.api.routes.route import API, CANDIDATE, EVOLUTION, Route
from evolve.api.shapes import Body, Context, Count, Name, Noted, PageSize, Query, Reasoned
from evolve.comparator.textdiff import Hunk
from evolve.service import rejections
from evolve.service.proposals import Proposer
from evolve.service.queries import catalogue, diffs, listings, previews, reviews
from evolve.service.queries.catalogue import GateEntry
from evolve.service.queries.revisions import INSTALLED
from evolve.service.records import Record
from evolve.service.records.candidates import CandidateRecord, Rejections
from evolve.service.records.loops import Decided


class ReviewQuery(Query, frozen=True):
    diff: bool = True
    context: Context = 3


class DiffQuery(Query, frozen=True):
    base: Name
    to: Name = INSTALLED
    context: Context = 3


class PageQuery(Query, frozen=True):
    before: Count | None = None
    limit: PageSize = 100


class InboxQuery(PageQuery, frozen=True):
    per_loop: Count | None = None


class DraftBody(Body, frozen=True, kw_only=True):
    yaml: str
    base_spec_hash: Name | None = None


class ProposalBody(Noted, frozen=True, kw_only=True):
    yaml: str
    base_spec_hash: Name | None = None


class ReproposeBody(Noted, frozen=True, kw_only=True):
    exact: bool = False


class AdoptBody(Noted, frozen=True, kw_only=True):
    expected: Name | None = None


class RejectManyBody(Reasoned, frozen=True, kw_only=True):
    candidates: tuple[Name, ...] = ()
    proposer: Name | None = None
    stale: bool = False
    dry_run: bool = False


class Gates(Record, frozen=True):
    gates: list[GateEntry]


class OneCandidate(Record, frozen=True):
    candidate: CandidateRecord
    diff: tuple[Hunk, ...] | None = None


def gates(_call: Call, asked: Query) -> Gates:
    """Every gate, explained."""
    return Gates(catalogue.gates())


def inbox(call: Call, asked: InboxQuery) -> listings.Inbox:
    """What waits for a decision in every loop, newest first."""
    return listings.inbox(
        call.home, call.bearer.sees, limit=asked.limit, before=asked.before, per_loop=asked.per_loop
    )


def candidates(call: Call, asked: CandidatesQuery) -> Response:
    """The loop's candidates in every state, newest first. With `lean`, each is a Brief."""
    return call.listing.reply(call.request, call.loop, asked)


def propose(call: Call, asked: ProposalBody) -> OneCandidate:
    """Evaluate and record a candidate, even one with a fatal gate."""
    return OneCandidate(_proposer(call, asked).of_file(asked.yaml.encode(), asked.base_spec_hash))


def candidate(call: Call, asked: ReviewQuery) -> OneCandidate:
    """One candidate, with its precedents and its text diff."""
    record = reviews.candidate(call.home, call.loop, call.candidate)
    if not (asked.diff and record.intact):
        return OneCandidate(record)
    return OneCandidate(record, diffs.of_candidate(call.home, call.loop, record.id, asked.context))


def propose_again(call: Call, asked: ReproposeBody) -> OneCandidate:
    """Carry an earlier candidate's change onto what is installed now, or propose its exact bytes."""
    return OneCandidate(_proposer(call, asked).afresh(call.candidate, exact=asked.exact))


def withdraw(call: Call, asked: Noted) -> Decided:
    """Take back a candidate of your own."""
    return rejections.withdraw(call.home, call.caller(asked.actor), call.loop, call.candidate, asked.reason)


def reject_many(call: Call, asked: RejectManyBody) -> Rejections:
    """Reject many candidates as one decision: those named, or else one proposer's, or the stale ones."""
    return rejections.reject_many(
        call.home,
        call.caller(asked.actor),
        call.loop,
        asked.reason,
        names=asked.candidates,
        proposer=asked.proposer,
        stale=asked.stale,
        dry_run=asked.dry_run,
    )


def check(call: Call, asked: DraftBody) -> previews.Preview:
    """What proposing a draft would find. Nothing is recorded."""
    return previews.preview(call.home, call.loop, asked.yaml.encode(), asked.base_spec_hash)


def hand_edit(call: Call, asked: Query) -> previews.Preview:
    """How the source on disk differs from the recorded revision."""
    return previews.preview(call.home, call.loop, None)


def adopt(call: Call, asked: AdoptBody) -> OneCandidate:
    """Turn a hand edit of the source into a candidate."""
    return OneCandidate(_proposer(call, asked).of_hand_edit(asked.expected))


def revisions(call: Call, asked: PageQuery) -> listings.Briefs:
    """Every candidate that was ever activated, newest first."""
    return listings.revisions(call.home, call.loop, limit=asked.limit, before=asked.before)


def source(call: Call, asked: Query) -> diffs.SpecText:
    """The text of a revision, and its hash."""
    return diffs.text_of(call.home, call.loop, call.revision)


def difference(call: Call, asked: DiffQuery) -> diffs.RevisionDiff:
    """The changes, gates and text diff from one revision to another."""
    return diffs.between(call.home, call.loop, asked.base, asked.to, asked.context)


def _proposer(call: Call, asked: Noted) -> Proposer:
    return Proposer(call.home, call.caller(asked.actor), call.loop, asked.reason, call.charge_proposal)


ROUTES = (
    Route("GET", f"{API}/gates", gates, scoped=True),
    Route("GET", f"{API}/inbox", inbox, scoped=True),
    Route("GET", f"{EVOLUTION}/candidates", candidates, streams=Candidates),
    Route("POST", f"{EVOLUTION}/candidates", propose, 201, work="heavy"),
    Route("GET", CANDIDATE, candidate),
    Route("POST", f"{CANDIDATE}/repropose", propose_again, 201, work="heavy"),
    Route("POST", f"{CANDIDATE}/withdraw", withdraw),
    Route("POST", f"{EVOLUTION}/reject", reject_many, work="decision"),
    Route("POST", f"{EVOLUTION}/check", check, work="heavy"),
    Route("GET", f"{EVOLUTION}/drift", hand_edit, work="heavy"),
    Route("POST", f"{EVOLUTION}/adopt", adopt, 201, work="heavy"),
    Route("GET", f"{EVOLUTION}/revisions", revisions),
    Route("GET", f"{EVOLUTION}/revisions/<revision>", source),
    Route("GET", f"{EVOLUTION}/diff", difference, work="heavy"),
)
