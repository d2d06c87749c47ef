"""The rules about a candidate that need no change to the loop."""

from evolve.errors import Refused
from evolve.lifecycle import events as ev
from evolve.lifecycle.candidate import Candidate, is_stale
from evolve.lifecycle.decide.drift import require_no_drift
from evolve.lifecycle.loop import Loop
from evolve.wording import listed


def reject(candidate: Candidate, reason: str) -> ev.Rejected:
    require_pending(candidate)
    return ev.Rejected(reason)


def require_approvable(loop: Loop, candidate: Candidate) -> None:
    """Whether its review still describes what activating it would do."""
    require_pending(candidate)
    if fatal := candidate.proposal.fatal:
        message = f"fatal gates cannot be waived: {listed(fatal)}"
        raise Refused("fatal-gate", message, hint="mend the spec and propose it again")
    require_current_base(loop, candidate)


def require_pending(candidate: Candidate) -> None:
    if candidate.status != "candidate":
        raise Refused(
            "already-decided",
            f"`{candidate.id}` is already {candidate.status}",
            hint="roll back to undo an activation, or propose its bytes afresh with `evolve propose --from`",
        )


def require_current_base(loop: Loop, candidate: Candidate) -> None:
    proposal, found = candidate.proposal, loop.disk
    adopting = proposal.adopted and found.source_hash == proposal.spec_hash
    if not adopting:
        require_no_drift(loop)
    if is_stale(
        proposal.base_hash, proposal.spec_hash if adopting else None, loop.revision, found.source_hash
    ):
        raise Refused(
            "stale",
            f"`{candidate.id}` is stale: its base is no longer the installed spec",
            hint=f"evaluate it afresh with `loopyd evolve propose {loop.id} --from {candidate.id}`",
        )


def described(candidate: Candidate) -> str:
    return "undecided" if candidate.status == "candidate" else candidate.status
