"""The text of any revision, and the difference between two."""

from evolve.comparator.evaluate import evaluate
from evolve.comparator.textdiff import Hunk, hunks
from evolve.errors import Refused
from evolve.hashing import digest
from evolve.service.copies import base_bytes, candidate_bytes
from evolve.service.home import Home
from evolve.service.inspection import find_candidate, inspect
from evolve.service.queries.reviews import verdict_fields
from evolve.service.queries.revisions import INSTALLED, deployment_of, revision_bytes
from evolve.service.records import Record
from evolve.service.records.candidates import Verdict
from evolve.store.files import BASE


class RevisionDiff(Verdict, frozen=True, kw_only=True):
    """The gates are those that going from the first revision to the second would raise."""

    diff: tuple[Hunk, ...]


class SpecText(Record, frozen=True):
    yaml: str
    spec_hash: str


def of_candidate(home: Home, loop_id: str, name: str, context: int = 3) -> tuple[Hunk, ...]:
    with home.database.reading() as stream:
        candidate = find_candidate(stream, inspect(home, stream, loop_id).id, name)
    after = candidate_bytes(home, loop_id, candidate)
    if candidate.base_redacted:
        raise Refused("redacted", f"the base of `{candidate.id}` was redacted")
    before = b"" if BASE in candidate.proposal.missing else base_bytes(home, loop_id, candidate)
    return hunks(as_text(before), as_text(after), context)


def between(home: Home, loop_id: str, first: str, second: str, context: int = 3) -> RevisionDiff:
    with home.database.reading() as stream:
        loop = inspect(home, stream, loop_id)
        before, after = (revision_bytes(home, stream, loop, name) for name in (first, second))
    evidence = evaluate(before, after, deployment_of(loop))
    return RevisionDiff(**verdict_fields(evidence), diff=hunks(as_text(before), as_text(after), context))


def text_of(home: Home, loop_id: str, name: str = INSTALLED) -> SpecText:
    with home.database.reading() as stream:
        content = revision_bytes(home, stream, inspect(home, stream, loop_id), name)
    return SpecText(as_text(content), digest(content))


def as_text(content: bytes) -> str:
    """For showing only: what is installed is always the stored bytes."""
    return content.decode(errors="backslashreplace")
