"""The rules of the ways back: a rollback, and a restore over a hand edit."""

from collections.abc import Sequence

from msgspec.structs import replace

from evolve.errors import Refused
from evolve.lifecycle import events as ev
from evolve.lifecycle.candidate import Candidate
from evolve.lifecycle.decide.drift import require_no_drift
from evolve.lifecycle.loop import Loop
from evolve.lifecycle.values import Revision


def roll_back(
    loop: Loop, undone: Sequence[Candidate], restored: Candidate | None, reason: str
) -> ev.RollingBack:
    """`undone` runs from the active candidate back to the oldest that goes; `restored` came before that."""
    require_no_drift(loop)
    return ev.RollingBack(
        reason=reason,
        revision=revision_before(loop.revision, undone[-1], restored),
        unwinds=tuple(candidate.id for candidate in undone[1:]),
    )


def restore(loop: Loop, reason: str) -> ev.Restoring:
    if not loop.drift:
        raise Refused("no-drift", f"`{loop.id}` is as recorded, so there is nothing to restore")
    return ev.Restoring(reason=reason, revision=loop.revision)


def revision_before(current: Revision, undone: Candidate, previous: Candidate | None) -> Revision:
    base_hash = undone.proposal.base_hash
    if previous and previous.proposal.spec_hash == base_hash:
        return replace(current, spec_hash=base_hash, active=previous.id, previous=previous.previous)
    return replace(current, spec_hash=base_hash, active=None, previous=None)
