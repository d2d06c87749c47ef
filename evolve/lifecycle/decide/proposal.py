"""The rules of a proposal: who wrote it, whether it already waits, and what it replaces."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from evolve.errors import Refused
from evolve.lifecycle import events as ev
from evolve.lifecycle.candidate import Candidate
from evolve.lifecycle.decide.drift import require_as_seen, require_readable_source, ways_out_of_drift
from evolve.lifecycle.loop import Loop

MOST_WAITING = 250
"""For one named token in one loop."""


class Kin(Struct, frozen=True):
    """The candidates that bear on a new one."""

    earlier: Candidate | None = None
    """The one that is being proposed afresh."""
    last_successor: Candidate | None = None
    """Where the successors of `earlier` end."""
    same_bytes: Sequence[Candidate] = ()
    """Proposals of the draft, or of what it merged to, back to one that lists the earlier authors."""
    intact: Sequence[Candidate] = ()
    """Those of all these whose files can still be read."""


class Proposal(Struct, frozen=True):
    candidate: str
    """The new one, or the one that already waits."""
    events: tuple[ev.NewEvent, ...]
    adds: bool
    """Whether one more candidate waits afterwards."""


def propose(loop: Loop, judged: ev.Proposed, new_id: str, actor: str, reason: str, kin: Kin) -> Proposal:
    """A file is always a new candidate. Proposing afresh, or adopting, makes no second copy of one."""
    earlier = kin.earlier or next(
        (each for each in kin.same_bytes if judged.adopted and each.proposal.adopted and each.waiting), None
    )
    if earlier is None:
        fact = replace(judged, authors=_authors(kin.same_bytes, actor), reason=reason)
        return Proposal(new_id, (ev.NewEvent(fact, new_id),), adds=True)

    if judged.merged and judged.spec_hash == judged.base_hash:
        raise Refused(
            "already-installed",
            f"the installed spec already has the change of `{earlier.id}`",
            hint="add --exact to propose its bytes as they were",
        )
    authors = _authors(kin.same_bytes) or earlier.authors
    carried = None if reason else earlier.words
    fact = replace(judged, copy_of=earlier.id, authors=authors, reason=reason, carried_reason=carried)
    twin = next((each for each in kin.intact if _says_the_same(each, fact)), None)
    successor = twin.id if twin else new_id

    replaced = [earlier] if earlier.status == "candidate" else []
    if (last := kin.last_successor) and last.waiting and not _stands_apart(loop, last, fact):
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


def _authors(same_bytes: Sequence[Candidate], *more: str) -> tuple[str, ...]:
    # A copy that lists no authors has only the name of whoever asked for it. Its original is here too.
    written = [each for each in same_bytes if each.proposal.authors or not each.proposal.copy_of]
    return tuple(dict.fromkeys([*(author for each in reversed(written) for author in each.authors), *more]))


def _says_the_same(candidate: Candidate, fact: ev.Proposed) -> bool:
    def verdict(each: ev.Proposed) -> object:
        return (
            each.base_hash,
            each.spec_hash,
            each.adopted,
            each.rules,
            each.fatal,
            each.required,
            each.fixtures,
        )

    same = verdict(candidate.proposal) == verdict(fact)
    return same and candidate.waiting and all(map(candidate.written_by, fact.authors))


def _stands_apart(loop: Loop, candidate: Candidate, fact: ev.Proposed) -> bool:
    """Whether it is another candidate that can still be approved, as a merge is beside an exact copy."""
    blocked = candidate.outdated or candidate.is_stale(loop.revision, loop.disk.source_hash)
    return not blocked and candidate.proposal.spec_hash != fact.spec_hash
