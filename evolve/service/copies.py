"""The bytes of a revision, from the store and checked by hash."""

from collections.abc import Iterator

from evolve.errors import Refused
from evolve.lifecycle.candidate import Candidate
from evolve.lifecycle.decide.candidates import no_copy
from evolve.lifecycle.loop import Loop
from evolve.service.home import Home
from evolve.store import views
from evolve.store.files import BASE, CANDIDATE, candidate_file, kept_file
from evolve.store.stream import Stream


def candidate_bytes(home: Home, loop_id: str, candidate: Candidate) -> bytes:
    if candidate.redacted:
        raise Refused("redacted", f"the files of `{candidate.id}` were redacted")
    return home.files.read(candidate_file(loop_id, candidate.id, CANDIDATE), candidate.proposal.spec_hash)


def base_bytes(home: Home, loop_id: str, candidate: Candidate) -> bytes:
    if BASE in candidate.proposal.missing:
        raise no_copy(candidate.proposal.base_hash)
    return home.files.read(candidate_file(loop_id, candidate.id, BASE), candidate.proposal.base_hash)


def any_base_copy(home: Home, stream: Stream, loop_id: str, candidate: Candidate) -> bytes | None:
    """Its own `base.yaml`, or else the same bytes from wherever they are intact."""
    base_hash = candidate.proposal.base_hash
    own = home.files.read_intact(candidate_file(loop_id, candidate.id, BASE), base_hash)
    return stored_copy(home, stream, loop_id, base_hash) if own is None else own


def stored_copy(home: Home, stream: Stream, loop_id: str, spec_hash: str) -> bytes | None:
    """These bytes, from any intact copy in the store."""
    for name in copies_of(stream, loop_id, spec_hash):
        if (content := home.files.read_intact(name, spec_hash)) is not None:
            return content
    return None


def copies_of(stream: Stream, loop_id: str, spec_hash: str) -> Iterator[str]:
    """The name of each file that may hold these bytes."""
    yield kept_file(loop_id, spec_hash)
    for holder, is_base in views.holders_of(stream, loop_id, spec_hash):
        yield candidate_file(loop_id, holder, BASE if is_base else CANDIDATE)


def recorded_bytes(home: Home, stream: Stream, loop: Loop) -> bytes | None:
    if loop.installed and loop.disk.source_hash == loop.revision.spec_hash:
        return loop.source
    return stored_copy(home, stream, loop.id, loop.revision.spec_hash)


def lineage(stream: Stream, loop: Loop) -> Iterator[Candidate]:
    """The active candidate, then each that a rollback would make active again."""
    name = loop.revision.active
    while name and (candidate := stream.candidate(loop.id, name)):
        yield candidate
        name = candidate.previous
