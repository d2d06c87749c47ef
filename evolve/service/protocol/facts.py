"""Gathers what the rules in `lifecycle/decide` need to know. It may be slow, so it needs no write lock."""

from contextlib import suppress

from msgspec.structs import replace

from evolve.errors import NotFound, Refused, cause_of
from evolve.lifecycle import events as ev
from evolve.lifecycle.candidate import Candidate
from evolve.lifecycle.decide.approval import Review
from evolve.lifecycle.decide.plan import Situation
from evolve.lifecycle.decide.rollback import RollbackPath, way_back
from evolve.lifecycle.loop import Loop
from evolve.lifecycle.values import ORIGINAL, Running
from evolve.service.claims import loopys_claims, running
from evolve.service.copies import any_base_copy, base_bytes, candidate_bytes, lineage
from evolve.service.home import Home, now
from evolve.service.inspection import find_candidate
from evolve.service.output import can_rebuild, edited_at, output_of, read_only_files
from evolve.service.protocol.exposure import exposed_runs
from evolve.service.protocol.impact import Replacement
from evolve.service.runs import runs_of
from evolve.service.scenarios import failing_since
from evolve.store.claims import Claims
from evolve.store.files import BASE, CANDIDATE, candidate_file
from evolve.store.stream import Stream

RETRY_WITHIN_MS = 86_400_000
"""A day later, the same words are a new decision."""


class LoopFacts:
    """About one loop at one moment. Each is looked up only if the decision asks for it."""

    def __init__(self, home: Home, stream: Stream, loop: Loop) -> None:
        self.home, self.stream, self.loop = home, stream, loop
        self.runs = runs_of(home, loop)
        self._loopys_claims = loopys_claims(home)

    def running(self, *, journals: bool = True) -> Running | None:
        """Without `journals`, only a claim shows the loop as running."""
        loop_id, runs = self.loop.id, self.runs if journals else None
        try:
            return next(running(self.home, loop_id, self._loopys_claims[0], runs), None)
        except OSError as error:
            message = f"cannot tell whether `{loop_id}` is running: {cause_of(error)}"
            raise Refused(
                "unreadable-lock",
                message,
                hint=f"mend that file, or break a lock with `loopyd unlock {loop_id} --reason …`",
            ) from None

    def situation(self, *, journals: bool = True) -> Situation:
        loop, output = self.loop, output_of(self.loop)
        return Situation(
            now=now(),
            running=self.running(journals=journals),
            unreadable_claims=self._loopys_claims[1],
            output=output,
            can_rebuild=output.compiled and can_rebuild(loop),
            read_only=read_only_files(loop) if output.compiled else (),
            edited_at=edited_at(loop, output),
            unreported=self.unreported(),
        )

    def review(self, candidate: Candidate) -> Review | Refused:
        home, loop, proposal = self.home, self.loop, candidate.proposal
        try:
            content = candidate_bytes(home, loop.id, candidate)
            evidence = home.files.evidence(loop.id, candidate.id, proposal)
            if BASE not in proposal.missing:
                base_bytes(home, loop.id, candidate)  # A rollback will need it.
            failed = tuple(failing_since(home, loop, candidate))
        except Refused as damage:
            return damage
        impact = Replacement(loop, self.runs, content, evidence, evidence.resume_risk).impact()
        impact = replace(impact, exposed_runs=self.exposed_runs(content))
        return Review(content=content, evidence=evidence, failed_fixtures=failed, impact=impact)

    def way_back(self, to: str | None) -> RollbackPath:
        """Damage to what is being undone must not block it, so all but the bytes to put back are optional."""
        home, loop = self.home, self.loop
        goal = None if to is None or to == ORIGINAL else self._revision_named(to)
        way = way_back(lineage(self.stream, loop), to, goal)
        if not way.undone:
            return way
        newest, oldest = way.undone[0], way.undone[-1]
        content = any_base_copy(home, self.stream, loop.id, oldest)
        stored = home.files.read_intact(
            candidate_file(loop.id, newest.id, CANDIDATE), loop.revision.spec_hash
        )
        evidence = None
        if newest is oldest:
            with suppress(Refused):
                evidence = home.files.evidence(loop.id, newest.id, newest.proposal)
        risk = evidence.undo_risk if evidence else None
        impact = Replacement(loop, self.runs, content, evidence, risk).impact()
        # A check that failed, perhaps for want of a compiler, must not block it either.
        if loop.state.output:
            impact = replace(impact, exposed_runs=self.exposed_runs(content))
        return replace(way, content=content, source_is_stored=stored is not None, impact=impact)

    def exposed_runs(self, content: bytes | None) -> tuple[str, ...]:
        return exposed_runs(self.home, self.stream, self.loop, self.runs, content)

    def _revision_named(self, name: str) -> Candidate | None:
        """None is the original, which has no id but has a hash."""
        try:
            return find_candidate(self.stream, self.loop.id, name)
        except NotFound:
            oldest = [*lineage(self.stream, self.loop)][-1:]
            if name and any(each.proposal.base_hash.startswith(name) for each in oldest):
                return None
            raise

    def full_id(self, name: str | None) -> str | None:
        """Of the candidate that a prefix names. Any other name is left as it is."""
        with suppress(NotFound):
            return name and find_candidate(self.stream, self.loop.id, name).id
        return name

    def unreported(self) -> ev.Event | None:
        seq, changed = Claims(self.home.root, self.loop.id).unreported(), self.loop.state.last_change
        if seq and changed and now() - changed.at < RETRY_WITHIN_MS:
            for event in self.stream.events("seq = ? AND loop = ?", seq, self.loop.id):
                if isinstance(event.fact, ev.Intent) and event.fact.revision == self.loop.revision:
                    return event
        return None
