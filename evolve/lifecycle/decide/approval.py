"""The rules of an approval."""

from collections.abc import Sequence

from msgspec.structs import replace

from evolve.comparator.evidence import Evidence
from evolve.errors import Refused
from evolve.lifecycle import events as ev
from evolve.lifecycle.candidate import Candidate
from evolve.lifecycle.decide.candidates import require_approvable
from evolve.lifecycle.loop import Loop
from evolve.lifecycle.values import Revision, Waived
from evolve.wording import listed

MAX_NAMED_WAIVERS = 20


def approve(loop: Loop, candidate: Candidate, actor: str, reason: str, waivers: Sequence[str]) -> ev.Approved:
    proposal = candidate.proposal
    require_approvable(loop, candidate)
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
    if loop.state.policy.second_person and actor.strip().casefold() == candidate.proposer.strip().casefold():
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


def revision_after(current: Revision, activated: Candidate) -> Revision:
    return replace(
        current, spec_hash=activated.proposal.spec_hash, active=activated.id, previous=current.active
    )
