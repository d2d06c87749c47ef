"""Evaluates a candidate against the recorded revision, and records it. The artifact is never written."""

from collections.abc import Callable

import msgspec
from msgspec.structs import replace

from evolve.comparator.evidence import RULES_VERSION, Evidence
from evolve.errors import Refused
from evolve.hashing import digest, short
from evolve.lifecycle import events as ev
from evolve.lifecycle.decide import proposal
from evolve.lifecycle.decide.candidates import is_adoption
from evolve.lifecycle.decide.drift import require_no_drift
from evolve.lifecycle.loop import Loop
from evolve.lifecycle.values import Caller
from evolve.service.home import Home, now
from evolve.service.inspection import find_candidate, inspect, require_changeable
from evolve.service.limits import TooMany
from evolve.service.protocol.session import Attempt, Session, recording_refusals, require_present, writing
from evolve.service.protocol.vouching import awaits_first_check, check_output
from evolve.service.queries import drafts
from evolve.service.queries.drafts import Draft, Judged
from evolve.service.queries.related import related_to
from evolve.service.queries.reviews import record_of
from evolve.service.records.candidates import CandidateRecord
from evolve.store.files import BASE, CANDIDATE, EVIDENCE, candidate_file
from evolve.store.stream import Stream

RETRY_SECONDS = 60


class Submission(msgspec.Struct, frozen=True):
    base: bytes | None
    source: bytes


class Proposer(msgspec.Struct, frozen=True):
    """Makes one caller's proposals for one loop."""

    home: Home
    caller: Caller
    loop_id: str
    reason: str | None = None
    charge: Callable[[int], None] | None = None
    """For a caller with limits. It is given the size of each proposal, and may raise `TooMany`."""

    def of_file(self, source: bytes, base: str | None = None) -> CandidateRecord:
        def gather(stream: Stream, loop: Loop) -> Draft:
            require_no_drift(loop)
            self._require_room(stream)
            return drafts.of_file(self.home, stream, loop, source, base)

        return self._propose(gather)

    def afresh(self, name: str, *, exact: bool = False) -> CandidateRecord:
        def gather(stream: Stream, loop: Loop) -> Draft:
            earlier = find_candidate(stream, loop.id, name)
            if is_adoption(loop, earlier) and loop.drift:
                edit = drafts.of_file(self.home, stream, loop, proposal.edit_to_adopt(loop))
                return replace(edit, adopted=True, copy_of=earlier.id)
            require_no_drift(loop)
            return drafts.of_candidate(self.home, stream, loop, earlier, exact=exact)

        return self._propose(gather)

    def of_hand_edit(self, expected: str | None = None) -> CandidateRecord:
        def gather(stream: Stream, loop: Loop) -> Draft:
            edit = proposal.edit_to_adopt(loop, expected)
            return replace(drafts.of_file(self.home, stream, loop, edit), adopted=True)

        return self._propose(gather)

    def _propose(self, gather: Callable[[Stream, Loop], Draft]) -> CandidateRecord:
        """Merging and judging are slow, so they happen outside the write lock."""
        home, caller = self.home, self.caller
        attempt = Attempt("propose", self.loop_id, self.reason, role="proposer")
        with recording_refusals(home, caller, attempt) as reason:
            try:
                with home.database.reading() as stream:
                    loop = inspect(home, stream, self.loop_id)
                    require_changeable(home, loop)
                    draft = gather(stream, loop)
            except Refused:
                # A change under way, or a crashed one, looks like drift from outside the lock.
                with writing(home, caller) as session:
                    draft = gather(session.stream, session.open(self.loop_id))
            if self.charge:  # Its base is stored with it, so a tiny draft can take much room too.
                self.charge(max(len(draft.source), len(draft.installed or b"")))
            judged = drafts.judge(home, draft)
            if awaits_first_check(draft.loop):
                check_output(home, caller, self.loop_id)
            with writing(home, caller) as session:
                require_present(caller)
                return self._record(session, draft, judged, reason)

    def _record(self, session: Session, draft: Draft, judged: Judged, reason: str) -> CandidateRecord:
        loop, stream = session.open(self.loop_id), session.stream
        new_id = _free_id(session, loop.id, judged.evidence.candidate_spec_hash)
        submission = Submission(draft.installed, judged.source)
        fact, files = proposal_of(loop.id, new_id, submission, judged.evidence, draft.loop.revision.spec_hash)
        fact = replace(
            fact,
            fixtures=tuple(draft.loop.state.fixtures.values()),
            scheduled_by_loopy=draft.loop.scheduled_by_loopy,
            adopted=draft.adopted,
            merged=judged.merged,
            undoes=judged.undoes,
        )
        related = related_to(self.home, stream, loop, draft, judged.source)
        made = proposal.propose(loop, fact, new_id, self.caller.actor, reason, related)
        is_new = made.candidate == new_id
        if made.adds:
            self._require_room(stream)
        if made.events:
            session.append(loop.id, *made.events, files=files if is_new else None)
        record = record_of(self.home, stream, loop, made.candidate, judged.evidence if is_new else None)
        return replace(record, existing=not is_new)

    def _require_room(self, stream: Stream) -> None:
        actor, most = self.caller.actor, proposal.MOST_WAITING
        waiting = self.home.pending.waiting(stream, self.loop_id) if self.charge else ()
        if sum(each.proposer == actor for each in waiting) >= most:
            raise TooMany(
                "too-many-pending",
                f"`{actor}` has {most} candidates waiting in `{self.loop_id}`, which is the limit",
                retry_after=RETRY_SECONDS,
                hint="withdraw some, or wait until an approver has decided them",
            )


def proposal_of(
    loop_id: str, candidate_id: str, submission: Submission, evidence: Evidence, base_hash: str
) -> tuple[ev.Proposed, dict[str, bytes]]:
    """The event, and the files that it names."""
    record = msgspec.json.encode(evidence)
    contents = {BASE: submission.base, CANDIDATE: submission.source, EVIDENCE: record}
    fact = ev.Proposed(
        base_hash=base_hash,
        spec_hash=digest(submission.source),
        evidence_hash=digest(record),
        base_score=evidence.base.score if evidence.base else None,
        score=evidence.candidate.score if evidence.candidate else None,
        fatal=evidence.codes("fatal"),
        required=evidence.codes("waiver-required"),
        missing=(BASE,) if submission.base is None else (),
        rules=RULES_VERSION,
    )
    held = {name: content for name, content in contents.items() if content is not None}
    return fact, {candidate_file(loop_id, candidate_id, name): content for name, content in held.items()}


def _free_id(session: Session, loop_id: str, spec_hash: str) -> str:
    """The same bytes in the same millisecond take the next one."""
    at = now()
    while True:
        candidate_id = f"candidate-{at}-{short(spec_hash)}"
        folder = session.home.root / candidate_file(loop_id, candidate_id, "")
        if not folder.exists() and not session.stream.candidate(loop_id, candidate_id):
            return candidate_id
        at += 1
