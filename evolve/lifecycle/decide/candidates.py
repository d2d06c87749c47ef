"""The rules about a candidate that need no change to the loop."""

from collections.abc import Sequence

from evolve.errors import Forbidden, Refused
from evolve.hashing import short
from evolve.lifecycle import events as ev
from evolve.lifecycle.candidate import Candidate, Waiting, same_person
from evolve.lifecycle.decide.drift import require_no_drift
from evolve.lifecycle.loop import Loop
from evolve.wording import listed


def reject(candidates: Sequence[Candidate], reason: str) -> list[ev.NewEvent]:
    """All of them, or none."""
    for candidate in candidates:
        require_pending(candidate)
    return _rejections([candidate.id for candidate in candidates], reason)


def reject_waiting(
    loop: Loop, waiting: Sequence[Waiting], reason: str, *, proposer: str | None, stale: bool
) -> list[ev.NewEvent]:
    """Those that are one proposer's, or stale, or both."""
    if stale:
        require_no_drift(loop)  # A hand edit makes all of them look stale, until it is undone.
    chosen = [
        each.id
        for each in waiting
        if (proposer is None or same_person(each.proposer, proposer))
        and not (stale and each.base_hash == loop.revision.spec_hash)
    ]
    return _rejections(chosen, reason)


def withdraw(candidate: Candidate, actor: str, reason: str) -> ev.Withdrawn:
    # Else anyone could drop a colleague's work, by proposing it afresh and then withdrawing that.
    if not same_person(actor, candidate.first_proposer):
        raise Forbidden(
            "not-the-author",
            f"only `{candidate.first_proposer}` can withdraw `{candidate.id}`",
            hint="an approver can reject it",
        )
    require_pending(candidate)
    if candidate.successor:
        raise _replaced(candidate)
    return ev.Withdrawn(reason)


def require_approvable(loop: Loop, candidate: Candidate) -> None:
    """Whether its review still describes what activating it would do."""
    require_pending(candidate)
    if candidate.successor:
        raise _replaced(candidate)
    if candidate.redacted:
        raise Refused("redacted", f"the files of `{candidate.id}` were redacted", hint="propose it again")
    if candidate.base_redacted:
        hint = f"evaluate it afresh with `{afresh_command(loop.id, candidate.id)} --exact`"
        raise Refused("redacted", f"the base of `{candidate.id}` was redacted, with its review", hint=hint)
    if candidate.is_outdated(loop.scheduled_by_loopy):
        raise Refused(
            "outdated",
            f"`{candidate.id}` was judged by another version of the gates, or for another scheduler",
            hint=f"evaluate it afresh with `{afresh_command(loop.id, candidate.id)}`",
        )
    if fatal := candidate.proposal.fatal:
        message = f"fatal gates cannot be waived: {listed(fatal)}"
        raise Refused("fatal-gate", message, hint="mend the spec and propose it again")
    if not is_adoption(loop, candidate):
        require_no_drift(loop)
    if candidate.is_stale(loop.revision, loop.disk.source_hash):
        raise Refused(
            "stale",
            f"`{candidate.id}` is stale: its base is no longer the installed spec",
            hint=f"carry its change onto the installed spec with `{afresh_command(loop.id, candidate.id)}`",
        )


def require_pending(candidate: Candidate) -> None:
    if candidate.status != "candidate":
        raise Refused(
            "already-decided",
            f"`{candidate.id}` is already {described(candidate)}",
            hint="roll back to undo an activation, or propose its change afresh with `evolve propose --from`",
        )


def is_adoption(loop: Loop, candidate: Candidate) -> bool:
    """Whether it was adopted from a hand edit that is still in place."""
    return candidate.proposal.adopted and loop.disk.source_hash == candidate.proposal.spec_hash


def afresh_command(loop_id: str, candidate_id: str) -> str:
    return f"loopyd evolve propose {loop_id} --from {candidate_id}"


def described(candidate: Candidate) -> str:
    if candidate.withdrawn:
        return "withdrawn"
    return "undecided" if candidate.status == "candidate" else candidate.status


def _rejections(ids: Sequence[str], reason: str) -> list[ev.NewEvent]:
    distinct = dict.fromkeys(ids)
    return [ev.NewEvent(ev.Rejected(reason, among=len(distinct)), each) for each in distinct]


def _replaced(candidate: Candidate) -> Refused:
    message = f"`{candidate.id}` was proposed afresh as `{candidate.successor}`"
    return Refused("replaced", message, hint="name that one instead")


def no_copy(spec_hash: str) -> Refused:
    return Refused(
        "no-copy",
        f"the store has no intact copy of the spec with hash `{short(spec_hash)}`",
        hint="it was lost or redacted: roll back `--to` another revision, propose those bytes from your own"
        " copy, or adopt what is installed",
    )
