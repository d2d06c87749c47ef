"""Which stored bytes may be deleted."""

from evolve.errors import Refused
from evolve.lifecycle.candidate import Candidate
from evolve.lifecycle.decide.candidates import described


def require_redactable(candidate: Candidate) -> None:
    if candidate.status not in ("rejected", "rolled-back"):
        raise Refused(
            "not-final",
            f"`{candidate.id}` is {described(candidate)}, so its files are still needed",
            hint="reject it first"
            if candidate.status == "candidate"
            else "roll back to a revision before it first",
        )
