"""The rules of each decision: state and a command in, a draft or a refusal out."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from evolve.comparator.evidence import Evidence
from evolve.errors import Refused
from evolve.lifecycle import events as ev
from evolve.lifecycle.state import Candidate, drift, is_stale
from evolve.lifecycle.values import Found, Policy, Revision, Waived
from evolve.wording import listed

MAX_NAMED_WAIVERS = 20


class Standing(Struct, frozen=True):
    """A loop at the moment of a decision: what the record says, and what the disk holds."""

    id: str
    revision: Revision
    found: Found
    policy: Policy


def approve(
    loop: Standing, candidate: Candidate, actor: str, reason: str, waivers: Sequence[str]
) -> ev.Approved:
    proposal = candidate.proposal
    require_pending(candidate)
    if proposal.fatal:
        raise Refused(
            "fatal-gate",
            f"fatal gates cannot be waived: {listed(proposal.fatal)}",
            hint="mend the spec and propose it again",
        )
    require_current_base(loop, candidate)
    if unknown := [gate[:64] for gate in waivers if gate not in proposal.required]:
        raise Refused(
            "unknown-waiver",
            f"unknown waiver: this candidate has nothing to waive for {listed(unknown[:MAX_NAMED_WAIVERS])}",
            hint=f"it needs exactly {listed(proposal.required)}"
            if proposal.required
            else "it needs no waiver",
        )
    if missing := [gate for gate in proposal.required if gate not in waivers]:
        raise Refused(
            "waiver-required",
            f"needs a waiver for {listed(missing)}",
            hint=f"to accept that, approve with --waive {','.join(proposal.required)}",
        )
    if loop.policy.second_person and actor.strip().casefold() == candidate.proposer.strip().casefold():
        raise Refused(
            "second-person",
            f"`{candidate.proposer}` proposed this, and the loop's second-person policy is on",
            hint="someone else must approve it",
        )
    return ev.Approved(
        reason=reason,
        revision=revision_after(loop.revision, candidate),
        base_score=proposal.base_score,
        score=proposal.score,
        waivers=proposal.required,
        waived=(),
    )


def waived_by(evidence: Evidence, waivers: Sequence[str]) -> tuple[Waived, ...]:
    """One row for each ceiling or rank that the waivers let move, or one for a gate that has none."""
    rows: list[Waived] = []
    for code in waivers:
        findings = [finding for gate in evidence.gates if gate.code == code for finding in gate.findings]
        moved = [finding.movement for finding in findings if finding.movement]
        rows += [Waived(code, move.setting, move.before, move.after) for move in moved] or [Waived(code)]
    return tuple(rows)


def reject(candidate: Candidate, reason: str) -> ev.Rejected:
    require_pending(candidate)
    return ev.Rejected(reason)


def roll_back(
    loop: Standing, undone: Sequence[Candidate], restored: Candidate | None, reason: str
) -> ev.RollingBack:
    """`undone` runs from the active candidate back to the oldest that goes; `restored` came before that."""
    require_no_drift(loop)
    return ev.RollingBack(
        reason=reason,
        revision=revision_before(loop.revision, undone[-1], restored),
        unwinds=tuple(candidate.id for candidate in undone[1:]),
    )


def restore(loop: Standing, reason: str) -> ev.Restoring:
    if not drift(loop.revision, loop.found):
        raise Refused("no-drift", f"`{loop.id}` is as recorded, so there is nothing to restore")
    return ev.Restoring(reason=reason, revision=loop.revision)


def revision_after(current: Revision, activated: Candidate) -> Revision:
    return replace(
        current, spec_hash=activated.proposal.spec_hash, active=activated.id, previous=current.active
    )


def revision_before(current: Revision, undone: Candidate, previous: Candidate | None) -> Revision:
    base_hash = undone.proposal.base_hash
    if previous and previous.proposal.spec_hash == base_hash:
        return replace(current, spec_hash=base_hash, active=previous.id, previous=previous.previous)
    return replace(current, spec_hash=base_hash, active=None, previous=None)


def require_redactable(candidate: Candidate) -> None:
    if candidate.status not in ("rejected", "rolled-back"):
        raise Refused(
            "not-final",
            f"`{candidate.id}` is {described(candidate)}, so its files are still needed",
            hint="reject it first"
            if candidate.status == "candidate"
            else "roll back to a revision before it first",
        )


def require_pending(candidate: Candidate) -> None:
    if candidate.status != "candidate":
        raise Refused(
            "already-decided",
            f"`{candidate.id}` is already {candidate.status}",
            hint="roll back to undo an activation, or propose its bytes afresh with `evolve propose --from`",
        )


def require_current_base(loop: Standing, candidate: Candidate) -> None:
    proposal, found = candidate.proposal, loop.found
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


def require_no_drift(loop: Standing) -> None:
    if how := drift(loop.revision, loop.found):
        raise Refused("drifted", f"`{loop.id}` has drifted: {how}", hint=ways_out_of_drift(loop))


def ways_out_of_drift(loop: Standing) -> str:
    restore_it = f"put the recorded revision back with `loopyd evolve restore {loop.id} --reason …`"
    if loop.found.source_hash is None:
        return f"{restore_it}; if the artifact moved, `loopyd uninstall {loop.id}` and install it again"
    if loop.found.source_hash == loop.revision.spec_hash:
        return restore_it
    return f"review the edit with `loopyd evolve adopt {loop.id}`, or {restore_it}"


def described(candidate: Candidate) -> str:
    return "undecided" if candidate.status == "candidate" else candidate.status
