"""Decisions about a loop. The service checks the caller's role, so that a refusal goes on record."""

from typing import Literal

from evolve.api.call import Call
from evolve.api.routes.route import CANDIDATE, EVOLUTION, Route
from evolve.api.shapes import Name, Reasoned
from evolve.errors import BadInput
from evolve.service import decisions, rejections
from evolve.service.records.loops import Decided


class Action(Reasoned, frozen=True, kw_only=True):
    action: Literal["activate", "reject"]
    waivers: tuple[str, ...] = ()
    dry_run: bool = False


class Rollback(Reasoned, frozen=True, kw_only=True):
    to: Name | None = None
    expected: Name | None = None
    dry_run: bool = False


def decide(call: Call, asked: Action) -> Decided:
    """Activate or reject a candidate."""
    caller = call.caller(asked.actor)
    if asked.action == "activate":
        return decisions.approve(
            call.home, caller, call.loop, call.candidate, asked.reason, asked.waivers, dry_run=asked.dry_run
        )
    if asked.dry_run:
        raise BadInput("bad-request", "a rejection has no dry run", hint="leave out `dryRun`")
    return rejections.reject(call.home, caller, call.loop, call.candidate, asked.reason)


def roll_back(call: Call, asked: Rollback) -> Decided:
    """Go back one revision, or to an earlier one."""
    caller = call.caller(asked.actor)
    return decisions.roll_back(
        call.home,
        caller,
        call.loop,
        asked.reason,
        to=asked.to,
        expected=asked.expected,
        dry_run=asked.dry_run,
    )


def restore(call: Call, asked: Reasoned) -> Decided:
    """Put the recorded revision back over a hand edit, which the store keeps."""
    return decisions.restore(call.home, call.caller(asked.actor), call.loop, asked.reason)


ROUTES = (
    Route("POST", f"{CANDIDATE}/actions", decide),
    Route("POST", f"{EVOLUTION}/rollback", roll_back),
    Route("POST", f"{EVOLUTION}/restore", restore),
)
