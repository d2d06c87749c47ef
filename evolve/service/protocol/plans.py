"""Checks a decision against the rules, the stored files and the runs, and says what it would write."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from msgspec.structs import replace

from evolve.comparator.evidence import Evidence
from evolve.errors import Refused
from evolve.host.runs import RunFolders
from evolve.lifecycle.candidate import Candidate
from evolve.lifecycle.decide import approval, rollback
from evolve.lifecycle.decide.candidates import described
from evolve.lifecycle.loop import Loop
from evolve.service.copies import base_bytes, candidate_bytes, no_copy, recorded_bytes
from evolve.service.home import Home
from evolve.service.inspection import ORIGINAL, find_candidate
from evolve.service.protocol.switch import Plan
from evolve.store.files import BASE, CANDIDATE, candidate_file
from evolve.store.stream import Stream
from evolve.wording import listed

UNFINISHED_RUNS = "unfinished-runs"

Planner = Callable[[Home, Stream, Loop, str], Plan]
"""It is given the reason last."""


def plan_approval(
    home: Home, stream: Stream, loop: Loop, reason: str, *, name: str, actor: str, waivers: Sequence[str]
) -> Plan:
    candidate = find_candidate(stream, loop.id, name)
    intent = approval.approve(loop, candidate, actor, reason, waivers)
    content = candidate_bytes(home, loop.id, candidate)
    evidence = home.files.evidence(loop.id, candidate.id, candidate.proposal)
    if BASE not in candidate.proposal.missing:
        base_bytes(home, loop.id, candidate)  # A rollback will need it.
    _require_still_true(home, loop, candidate, evidence, content)
    intent = replace(intent, waived=approval.waived_by(evidence, intent.waivers))
    return Plan(intent, candidate.id, content, new_trigger=_trigger_differs(evidence, evidence))


def plan_rollback(
    home: Home, stream: Stream, loop: Loop, reason: str, *, to: str | None = None, expected: str | None = None
) -> Plan:
    """`expected` is the revision that the caller saw as active, so that two people never undo one each."""
    if expected and expected != loop.revision.active:
        raise Refused(
            "moved-on", f"`{expected[:64]}` is no longer the active revision", hint="look again first"
        )
    undone, restored = _way_back(stream, loop, to)
    intent = rollback.roll_back(loop, undone, restored, reason)
    newest, oldest = undone[0], undone[-1]
    content = base_bytes(home, loop.id, oldest)
    # Damage to what is being undone must not block the way back, but nothing is overwritten without a copy.
    held = home.files.read_intact(candidate_file(loop.id, newest.id, CANDIDATE), loop.revision.spec_hash)
    new_trigger = False
    with suppress(Refused):
        first, last = (home.files.evidence(loop.id, each.id, each.proposal) for each in (oldest, newest))
        new_trigger = _trigger_differs(first, last)
    return Plan(
        intent, newest.id, content, keep=loop.source if held is None else None, new_trigger=new_trigger
    )


def plan_restore(home: Home, stream: Stream, loop: Loop, reason: str) -> Plan:
    intent = rollback.restore(loop, reason)
    content = recorded_bytes(home, stream, loop)
    if content is None:
        raise no_copy(loop.revision.spec_hash)
    if loop.source is None or loop.source == content:
        return Plan(intent, content=content)
    from evolve.comparator.evaluate import evaluate

    undoing = evaluate(loop.source, content)
    return Plan(intent, content=content, keep=loop.source, new_trigger=_trigger_differs(undoing, undoing))


def lineage(stream: Stream, loop: Loop) -> Iterator[Candidate]:
    """The active candidate, then each that a rollback would make active again."""
    name = loop.revision.active
    while name and (candidate := stream.candidate(loop.id, name)):
        yield candidate
        name = candidate.previous


def _way_back(stream: Stream, loop: Loop, to: str | None) -> tuple[list[Candidate], Candidate | None]:
    if loop.revision.active is None:
        message = f"`{loop.id}` is on its original spec, so there is no active revision to roll back"
        raise Refused("nothing-to-roll-back", message)
    goal = find_candidate(stream, loop.id, to) if to is not None and to != ORIGINAL else None
    undone: list[Candidate] = []
    for candidate in lineage(stream, loop):
        if undone and (to is None or (goal and goal.id == candidate.id)):
            return undone, candidate
        undone.append(candidate)
    if goal:
        raise Refused(
            "not-an-earlier-revision",
            f"`{goal.id}` is {described(goal)}, not a revision that the active one replaced",
            hint=f"see `loopyd evolve list {loop.id} --status superseded`, or name `{ORIGINAL}`",
        )
    return undone, None


def _require_still_true(
    home: Home, loop: Loop, candidate: Candidate, evidence: Evidence, content: bytes
) -> None:
    """Runs start and fixtures are added while a candidate waits."""
    afresh = f"see it in a fresh proposal: `loopyd evolve propose {loop.id} --from {candidate.id}`"
    risk = evidence.resume_risk if UNFINISHED_RUNS not in candidate.proposal.required else None
    if risk and risk.strikes(RunFolders(loop.revision.path).unfinished()):
        message = (
            f"since the review, a run was left unfinished that this change would break (`{UNFINISHED_RUNS}`)"
        )
        raise Refused(UNFINISHED_RUNS, message, hint=afresh)
    added = {
        name: held for name, held in loop.state.fixtures.items() if held not in candidate.proposal.fixtures
    }
    if added:
        from evolve.service.scenarios import failing, load_fixtures

        if failed := failing(content, load_fixtures(home, loop.id, added)):
            raise Refused(
                "fixtures", f"it fails {listed(failed)}, added to the fixtures since the review", hint=afresh
            )


def _trigger_differs(first: Evidence, last: Evidence) -> bool:
    return bool(first.base and last.candidate and first.base.trigger != last.candidate.trigger)
