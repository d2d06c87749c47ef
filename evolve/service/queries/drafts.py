"""A draft on its way to a verdict: merged onto the installed spec, and held against recent activations."""

from collections.abc import Iterator, Sequence
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from evolve.comparator.evaluate import evaluate
from evolve.comparator.evidence import Evidence
from evolve.errors import NotFound, Refused
from evolve.hashing import digest
from evolve.lifecycle import events as ev
from evolve.lifecycle.candidate import Candidate
from evolve.lifecycle.decide.candidates import no_copy
from evolve.lifecycle.loop import Loop
from evolve.lifecycle.merging.reversals import taken_back
from evolve.service.copies import any_base_copy, candidate_bytes, lineage, recorded_bytes
from evolve.service.home import Home
from evolve.service.queries.revisions import deployment_of, revision_bytes
from evolve.service.runs import runs_of
from evolve.service.scenarios import load_fixtures
from evolve.service.spec_files import require_within_limit
from evolve.store.stream import Stream

RECENT_ACTIVATIONS = 10
REDO = "make the change again on the installed spec"


class Draft(Struct, frozen=True):
    """All that judging needs from the store, read in one snapshot."""

    loop: Loop
    installed: bytes | None
    source: bytes
    activations: Sequence[tuple[Candidate, bytes | None]]
    """The recent ones that still stand, newest first, each with the spec that it replaced."""
    base: bytes | None = None
    """What it was written against, if that is known."""
    adopted: bool = False
    copy_of: str | None = None


class Judged(Struct, frozen=True):
    source: bytes
    evidence: Evidence
    merged: ev.Merge | None
    undoes: tuple[ev.Reversal, ...]


def of_file(home: Home, stream: Stream, loop: Loop, source: bytes, base: str | None = None) -> Draft:
    require_within_limit(source)
    activations = [
        (each, None if each.base_redacted else any_base_copy(home, stream, loop.id, each))
        for each in islice(lineage(stream, loop), RECENT_ACTIVATIONS)
    ]
    draft = Draft(loop, recorded_bytes(home, stream, loop), source, activations)
    if base is None:
        return draft
    try:
        return replace(draft, base=revision_bytes(home, stream, loop, base))
    except NotFound:
        raise Refused(
            "unknown-base",
            f"the base that was given is no revision or candidate of `{loop.id}`",
            hint="give the id or the hash of the spec that the draft was written against",
        ) from None
    except Refused as lost:
        raise Refused(lost.code, lost.message, hint=REDO) from None


def of_candidate(home: Home, stream: Stream, loop: Loop, earlier: Candidate, *, exact: bool) -> Draft:
    draft = replace(of_file(home, stream, loop, candidate_bytes(home, loop.id, earlier)), copy_of=earlier.id)
    if exact or earlier.proposal.base_hash == loop.revision.spec_hash:
        return draft
    base = any_base_copy(home, stream, loop.id, earlier)
    if base is None:
        raise Refused(
            "no-copy",
            f"the base of `{earlier.id}` is lost or was redacted, so its change cannot be told from the rest",
            hint="add --exact to propose its bytes as they were",
        )
    return replace(draft, base=base)


def judge(home: Home, draft: Draft) -> Judged:
    """With the loop's own fixtures and runs."""
    loop, (source, merge) = draft.loop, _merged(draft)
    runs = runs_of(home, loop)
    deployment = replace(
        deployment_of(loop),
        fixtures=load_fixtures(home, loop.id, loop.state.fixtures),
        runs=runs.evidence(),
        count_unfinished=runs.unfinished,
    )
    evidence = evaluate(draft.installed, source, deployment)
    return Judged(source, evidence, merge, tuple(_reversals(draft, source)))


def _merged(draft: Draft) -> tuple[bytes, ev.Merge | None]:
    if draft.base is None or draft.base == draft.installed:
        return draft.source, None
    if draft.installed is None:
        raise no_copy(draft.loop.revision.spec_hash)
    from evolve.lifecycle.merging.merge import merged

    way_out = f"{REDO}, or add --exact to propose the old bytes" if draft.copy_of else REDO
    source = merged(draft.base, draft.installed, draft.source, way_out)
    require_within_limit(source)
    return source, ev.Merge(digest(draft.base), digest(draft.source))


def _reversals(draft: Draft, source: bytes) -> Iterator[ev.Reversal]:
    if draft.installed is None or not draft.activations:
        return
    found = taken_back(draft.installed, source, (before for _, before in draft.activations))
    for (each, _), lines in zip(draft.activations, found, strict=True):
        if lines and each.activation:
            yield ev.Reversal(each.id, each.authors, each.activation.actor, each.activation.at, lines)
