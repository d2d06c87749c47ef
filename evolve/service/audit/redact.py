"""Deletes a spec that held a secret from every file that holds or quotes it. The events never did."""

import os
import re
from contextlib import ExitStack

from msgspec import Struct
from msgspec.structs import replace

from evolve.errors import Refused
from evolve.lifecycle import events as ev
from evolve.lifecycle.candidate import Candidate
from evolve.lifecycle.decide.redaction import reach
from evolve.lifecycle.loop import Loop
from evolve.lifecycle.values import ORIGINAL, Caller
from evolve.service.audit.traces import files_of, sharing_words
from evolve.service.copies import lineage, stored_copy
from evolve.service.home import Home
from evolve.service.inspection import find_candidate, inspect, require_imported
from evolve.service.protocol.session import Attempt, deciding
from evolve.service.queries.revisions import hash_of
from evolve.service.records import Record
from evolve.store import views
from evolve.store.backlog import removed_afterwards
from evolve.store.files import candidate_file, kept_file
from evolve.store.stream import Stream
from evolve.wording import counted, listed

MAX_NAMED = 10


class Redaction(Record, frozen=True, kw_only=True):
    redacted: str
    """The candidate, `original`, or the hash of a hand edit."""
    files: tuple[str, ...]
    lost_rollbacks: tuple[str, ...] = ()
    """The revisions that a rollback can no longer go back to."""
    similar: tuple[str, ...] = ()
    """Other stored specs, which may hold the same secret."""
    dry_run: bool = False
    notices: tuple[str, ...]


class Erasure(Struct, frozen=True):
    loop: Loop
    content: bytes | None
    events: list[ev.NewEvent]
    report: Redaction
    of_dependants: tuple[str, ...]
    """Among the report's files, those of candidates that were only based on the spec. They can be many."""


def redact(
    home: Home, caller: Caller, loop_id: str, name: str, reason: str, *, dry_run: bool = False
) -> Redaction:
    attempt = Attempt("redact", loop_id, reason, name)
    if dry_run:
        with home.database.reading() as stream:
            erasure = _plan(home, stream, loop_id, name, attempt.authorize(caller))
    else:
        with ExitStack() as once_unlocked, deciding(home, caller, attempt) as (session, reason):
            erasure = _plan(home, session.stream, loop_id, name, reason)
            seq, bulk = session.stream.head()[0] + 1, erasure.of_dependants
            with home.files.removing(seq, tuple(set(erasure.report.files).difference(bulk))):
                session.append(loop_id, *erasure.events)
                if bulk:
                    once_unlocked.enter_context(removed_afterwards(home.files, seq, bulk))

    # This reads every spec of the loop, so it waits until the lock is free.
    report = replace(erasure.report, dry_run=dry_run)
    if similar := sharing_words(home, erasure.loop, erasure.content or b"", set(report.files)):
        notice = f"the secret may also be in {_some(similar)}: look, and redact each that holds it"
        return replace(report, similar=tuple(similar), notices=(*report.notices, notice))
    return report


def _plan(home: Home, stream: Stream, loop_id: str, name: str, reason: str) -> Erasure:
    loop = inspect(home, stream, loop_id)
    require_imported(home, loop)
    if loop.state.interrupted:
        message = f"a change to `{loop_id}` was interrupted, and may still need those bytes"
        raise Refused("interrupted", message, hint="see `loopyd list`")
    spec_hash, candidate = _named(home, stream, loop, name)
    target = candidate.id if candidate else None
    earlier = {each.previous or ORIGINAL: each.proposal.base_hash for each in lineage(stream, loop)}
    everywhere = reach(loop, spec_hash, candidate, set(earlier.values())) == "everywhere"

    holders = dict(views.holders_of(stream, loop_id, spec_hash)) if everywhere else {}
    holders |= {target: False} if target else {}
    needed = {loop.revision.spec_hash, *earlier.values()} - ({spec_hash} if everywhere else set())
    files = [kept_file(loop_id, spec_hash)] if everywhere else []
    files += files_of(home, stream, loop_id, holders, needed)

    events = [ev.NewEvent(ev.Redacted(reason, tuple(files), spec_hash), target)]
    events += [
        ev.NewEvent(ev.BaseRedacted() if is_base else ev.Redacted(reason, (), spec_hash), holder)
        for holder, is_base in holders.items()
        if holder != target
    ]
    lost = [revision for revision, held in earlier.items() if held == spec_hash and everywhere]
    notices = _notices(loop, spec_hash, lost, earlier, len(holders) - bool(target))
    if not everywhere:
        notices.append(
            "a revision that is installed, or on the way back, has the same bytes: its copies stay"
        )
    report = Redaction(
        redacted=target or name, files=tuple(files), lost_rollbacks=tuple(lost), notices=tuple(notices)
    )
    folders = {candidate_file(loop_id, holder, "") for holder, is_base in holders.items() if is_base}
    of_dependants = tuple(file for file in files if f"{os.path.dirname(file)}/" in folders)
    return Erasure(loop, stored_copy(home, stream, loop_id, spec_hash), events, report, of_dependants)


def _named(home: Home, stream: Stream, loop: Loop, name: str) -> tuple[str, Candidate | None]:
    if name == ORIGINAL and (original := hash_of(stream, loop, name)):
        return original, None
    if re.fullmatch("[0-9a-f]{64}", name) and name not in loop.state.fixtures.values():
        as_base = [is_base for _, is_base in views.holders_of(stream, loop.id, name)]
        if (home.root / kept_file(loop.id, name)).exists() or (as_base and all(as_base)):
            return name, None
    candidate = find_candidate(stream, loop.id, name)
    return candidate.proposal.spec_hash, candidate


def _notices(loop: Loop, spec_hash: str, lost: list[str], earlier: dict[str, str], others: int) -> list[str]:
    notices = []
    if lost:
        left = next((name for name in earlier if name not in lost), None)
        way_on = f"; `--to {left}` goes past it" if left and next(iter(earlier)) in lost else ""
        notices.append(f"the rollback to {_some(lost)} is lost{way_on}")
    if loop.state.order and loop.installed and next(iter(earlier), None) in lost:
        notices.append(
            f"`{loop.revision.active}` is temporary or on trial, and can no longer be rolled back by itself:"
            f" make it permanent with `loopyd evolve keep {loop.id} --reason …`"
        )
    if others:
        notices.append(
            f"{counted(others, 'other candidate')} held or quoted those bytes, and lost those files"
        )
    if loop.disk.source_hash == spec_hash:
        notices.append(f"the same bytes are still the source in `{loop.revision.path}`")
    return notices


def _some(names: list[str]) -> str:
    more = len(names) - MAX_NAMED
    return listed(names[:MAX_NAMED]) + (f" and {more:,} more (see --json)" if more > 0 else "")
