"""The rules of a proposal: who wrote it, whether it already waits, and what it replaces."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from evolve.errors import Refused
from evolve.lifecycle import events as ev
from evolve.lifecycle.candidate import Candidate, same_person
from evolve.lifecycle.decide.drift import require_as_seen, require_readable_source, ways_out_of_drift
from evolve.lifecycle.loop import Loop

MOST_WAITING = 250
"""For one named token in one loop."""


class Related(Struct, frozen=True):
    """The candidates that bear on a new one."""

    earlier: Candidate | None = None
    """The one that is being proposed afresh, or an adoption of the same edit that still waits."""
    last_successor: Candidate | None = None
    """Where the successors of `earlier` end."""
    same_text: Sequence[Candidate] = ()
    """Enough proposals of the draft, and of what it merged to, to name all their authors. Oldest first."""
    reusable: Sequence[Candidate] = ()
    """Those that wait with the same bytes, and whose files are intact."""


class Proposal(Struct, frozen=True):
    candidate: str
    """The new one, or the one that already waits."""
    events: tuple[ev.NewEvent, ...]
    adds: bool
    """Whether one more candidate waits afterwards."""


def propose(
    loop: Loop, judged: ev.Proposed, new_id: str, actor: str, reason: str, related: Related
) -> Proposal:
    """A file is always a new candidate. Proposing afresh, or adopting, makes no second copy of one."""
    earlier = related.earlier
    if earlier is None:
        fact = replace(judged, authors=_authors(related.same_text, actor), reason=reason)
        return Proposal(new_id, (ev.NewEvent(fact, new_id),), adds=True)

    if judged.merged and judged.spec_hash == judged.base_hash:
        raise Refused(
            "already-installed",
            f"the installed spec already has the change of `{earlier.id}`",
            hint="add --exact to propose its bytes as they were",
        )
    fact = replace(
        judged,
        copy_of=earlier.id,
        first_proposer=earlier.first_proposer,
        authors=_authors(related.same_text) or earlier.authors,
        reason=reason,
        carried_reason=None if reason else earlier.reason,
    )
    twin = next((each for each in related.reusable if _can_stand_for(each, fact)), None)
    successor = twin.id if twin else new_id

    replaced = [earlier] if earlier.status == "candidate" else []
    if (last := related.last_successor) and last.waiting and not _stands_apart(loop, last, fact):
        replaced.append(last)
    pointers = [
        ev.NewEvent(ev.Reproposed(successor), each.id)
        for each in replaced
        if successor not in (each.id, each.successor)
    ]
    if twin:
        return Proposal(successor, tuple(pointers), adds=False)
    adds = not any(each.waiting for each in replaced)
    return Proposal(successor, (ev.NewEvent(fact, new_id), *pointers), adds)


def edit_to_adopt(loop: Loop, expected: str | None = None) -> bytes:
    require_readable_source(loop)
    require_as_seen(loop, expected)
    if loop.source is None or loop.disk.source_hash == loop.revision.spec_hash:
        hint = ways_out_of_drift(loop) if loop.drift else ""
        raise Refused("no-edit", f"the source of `{loop.id}` has no edit to adopt", hint=hint)
    return loop.source


def _authors(same_text: Sequence[Candidate], *more: str) -> tuple[str, ...]:
    # A copy that lists no authors has only the name of whoever asked for it. Its original is here too.
    written = [each for each in same_text if each.proposal.authors or not each.proposal.copy_of]
    return tuple(dict.fromkeys([*(author for each in written for author in each.authors), *more]))


def _can_stand_for(candidate: Candidate, fact: ev.Proposed) -> bool:
    """It must bar the same people from approving, and let the same person withdraw."""
    return (
        _judgement(candidate.proposal) == _judgement(fact)
        and all(map(candidate.written_by, fact.authors))
        and same_person(candidate.first_proposer, fact.first_proposer or "")
    )


def _judgement(fact: ev.Proposed) -> object:
    judged_by = fact.rules, fact.scheduled_by_loopy, fact.fixtures
    return fact.base_hash, fact.spec_hash, fact.adopted, judged_by, fact.fatal, fact.required


def _stands_apart(loop: Loop, candidate: Candidate, fact: ev.Proposed) -> bool:
    """Whether it is another candidate that can still be approved, as a merge is beside an exact copy."""
    outdated = candidate.is_outdated(loop.scheduled_by_loopy)
    blocked = outdated or candidate.is_stale(loop.revision, loop.disk.source_hash)
    return not blocked and candidate.proposal.spec_hash != fact.spec_hash
