"""Handlers that write. The service checks the caller's role, so that a refusal goes on record."""

from functools import partial

from flask import after_this_request

from evolve.api import shapes
from evolve.api.call import Call
from evolve.api.credentials import forget
from evolve.errors import BadInput
from evolve.service import decisions, proposals, rebuilds
from evolve.service.records import Decided


def propose(call: Call, asked: shapes.Proposal) -> shapes.OneCandidate:
    """Evaluate and record a candidate, even one with a fatal gate."""
    caller = call.bearer.caller(asked.actor)
    return shapes.OneCandidate(proposals.propose(call.home, caller, call.loop, asked.yaml.encode()))


def propose_again(call: Call, asked: shapes.Signed) -> shapes.OneCandidate:
    """Propose an earlier candidate's bytes afresh, against what is installed now."""
    caller = call.bearer.caller(asked.actor)
    return shapes.OneCandidate(proposals.propose_again(call.home, caller, call.loop, call.candidate))


def adopt(call: Call, asked: shapes.Signed) -> shapes.OneCandidate:
    """Turn a hand edit of the source into a candidate."""
    return shapes.OneCandidate(proposals.adopt(call.home, call.bearer.caller(asked.actor), call.loop))


def decide(call: Call, asked: shapes.Action) -> Decided:
    """Activate or reject a candidate."""
    caller = call.bearer.caller(asked.actor)
    if asked.action == "activate":
        return decisions.approve(
            call.home, caller, call.loop, call.candidate, asked.reason, asked.waivers, dry_run=asked.dry_run
        )
    if asked.dry_run:
        raise BadInput("bad-request", "a rejection has no dry run", hint="leave out `dryRun`")
    return decisions.reject(call.home, caller, call.loop, call.candidate, asked.reason)


def roll_back(call: Call, asked: shapes.Rollback) -> Decided:
    """Go back one revision, or to an earlier one."""
    caller = call.bearer.caller(asked.actor)
    return decisions.roll_back(
        call.home,
        caller,
        call.loop,
        asked.reason,
        to=asked.to,
        expected=asked.expected,
        dry_run=asked.dry_run,
    )


def restore(call: Call, asked: shapes.Reasoned) -> Decided:
    """Put the recorded revision back over a hand edit, which the store keeps."""
    return decisions.restore(call.home, call.bearer.caller(asked.actor), call.loop, asked.reason)


def rebuild(call: Call, asked: shapes.Signed) -> shapes.Ok:
    """Rebuild the loop's compiled output."""
    rebuilds.rebuild(call.home, call.bearer.caller(asked.actor), call.loop)
    return shapes.Ok(True)


def sign_out(call: Call, asked: shapes.Body) -> shapes.Ok:
    """Clear the browser's cookies. The token itself stays valid."""
    after_this_request(partial(forget, call.request))
    return shapes.Ok(True)
