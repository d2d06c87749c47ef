"""Decisions about a loop. The service checks the caller's role, so that a refusal goes on record."""

from typing import Annotated, Literal

from msgspec import Meta, field

from evolve.api.call import Call
from evolve.api.routes.route import CANDIDATE, EVOLUTION, Route
from evolve.api.shapes import Name, Reasoned
from evolve.errors import BadInput
from evolve.lifecycle.decide.approval import Approve
from evolve.lifecycle.decide.rollback import Restore, RollBack
from evolve.lifecycle.values import MAX_TRIAL, milliseconds
from evolve.service import decisions, orders, rejections
from evolve.service.decisions import Options
from evolve.service.queries.loops import loop_report
from evolve.service.records.loops import Decided, LoopReport

Duration = Annotated[str, Meta(description="Such as `90s`, `30m`, `12h` or `7d`.")]
LONGEST_WAIT_MS = 3_600_000


class ChangeBody(Reasoned, frozen=True, kw_only=True):
    retire_runs: bool = False
    wait: Duration | None = None
    dry_run: bool = False

    @property
    def options(self) -> Options:
        wait_ms = 0 if self.wait is None else milliseconds(self.wait)
        if wait_ms > LONGEST_WAIT_MS:
            raise BadInput("bad-duration", "a request waits an hour at most", hint="use the command line")
        return Options(dry_run=self.dry_run, wait_ms=wait_ms)


class Action(ChangeBody, frozen=True, kw_only=True):
    action: Literal["activate", "reject"]
    waivers: tuple[str, ...] = ()
    trial: Annotated[int, Meta(ge=1, le=MAX_TRIAL)] | None = None
    lasts: Duration | None = field(default=None, name="for")


class Rollback(ChangeBody, frozen=True, kw_only=True):
    to: Name | None = None
    expected: Name | None = None


class RestoreBody(ChangeBody, frozen=True, kw_only=True):
    expected: Name | None = None


class KeepBody(Reasoned, frozen=True, kw_only=True):
    expected: Name | None = None


def decide(call: Call, asked: Action) -> Decided:
    """Activate or reject a candidate."""
    caller = call.caller(asked.actor)
    if asked.action == "activate":
        lasts_ms = None if asked.lasts is None else milliseconds(asked.lasts)
        command = Approve(
            waivers=asked.waivers, retire_runs=asked.retire_runs, trial=asked.trial, lasts_ms=lasts_ms
        )
        return decisions.approve(
            call.home, caller, call.loop, call.candidate, asked.reason, command, asked.options
        )
    if asked.dry_run or asked.retire_runs or asked.trial or asked.lasts or asked.wait:
        message = "a rejection has no dry run, and changes nothing that runs"
        raise BadInput(
            "bad-request", message, hint="leave out `dryRun`, `retireRuns`, `trial`, `for` and `wait`"
        )
    return rejections.reject(call.home, caller, call.loop, call.candidate, asked.reason)


def roll_back(call: Call, asked: Rollback) -> Decided:
    """Go back one revision, or to an earlier one."""
    command = RollBack(to=asked.to, expected=asked.expected, retire_runs=asked.retire_runs)
    return decisions.roll_back(
        call.home, call.caller(asked.actor), call.loop, asked.reason, command, asked.options
    )


def restore(call: Call, asked: RestoreBody) -> Decided:
    """Put the recorded revision back over a hand edit, which the store keeps."""
    command = Restore(expected=asked.expected, retire_runs=asked.retire_runs)
    return decisions.restore(
        call.home, call.caller(asked.actor), call.loop, asked.reason, command, asked.options
    )


def keep(call: Call, asked: KeepBody) -> LoopReport:
    """Make a revision that is temporary or on trial permanent."""
    orders.keep(call.home, call.caller(asked.actor), call.loop, asked.reason, asked.expected)
    return loop_report(call.home, call.loop)


ROUTES = (
    Route("POST", f"{CANDIDATE}/actions", decide, work="decision"),
    Route("POST", f"{EVOLUTION}/rollback", roll_back, work="decision"),
    Route("POST", f"{EVOLUTION}/restore", restore, work="decision"),
    Route("POST", f"{EVOLUTION}/keep", keep, work="decision"),
)
