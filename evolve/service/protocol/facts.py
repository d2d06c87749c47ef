"""Gathers what the rules in `lifecycle/decide` need to know. It may be slow, so it needs no write lock."""

from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec.structs import replace

from evolve.comparator.evidence import Evidence
from evolve.comparator.runs import ResumeRisk, RunSummary
from evolve.errors import NotFound, Refused, cause_of
from evolve.lifecycle import events as ev
from evolve.lifecycle.candidate import Candidate
from evolve.lifecycle.decide.approval import Review
from evolve.lifecycle.decide.plan import Impact, Surroundings
from evolve.lifecycle.decide.rollback import WayBack, way_back
from evolve.lifecycle.loop import Loop
from evolve.lifecycle.values import NO_REBUILD, ORIGINAL, Running
from evolve.service.claims import loopys_claims, running
from evolve.service.copies import any_base_copy, base_bytes, candidate_bytes, lineage
from evolve.service.home import Home, now
from evolve.service.inspection import find_candidate
from evolve.service.output import can_rebuild, edited_at, output_of
from evolve.service.runs import runs_of
from evolve.service.scenarios import failing_since
from evolve.store.claims import Claims
from evolve.store.files import BASE, CANDIDATE, candidate_file
from evolve.store.stream import Stream

if TYPE_CHECKING:
    from evolve.comparator.triggers import Trigger

RETRY_WITHIN_MS = 86_400_000
"""A day later, the same words are a new decision."""


class Facts:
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
            raise Refused("unreadable-lock", message, hint="mend or remove that file") from None

    def surroundings(self, *, journals: bool = True) -> Surroundings:
        loop, output = self.loop, output_of(self.loop)
        return Surroundings(
            now=now(),
            running=self.running(journals=journals),
            unreadable_claims=self._loopys_claims[1],
            output=output,
            can_rebuild=output.compiled and can_rebuild(loop),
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
        impact = self._impact(evidence.resume_risk, _moves_trigger(evidence))
        if impact.new_trigger and loop.scheduled_by_loopy and (trigger := _trigger(content)):
            dateless = trigger.mode == "cron" and not trigger.operator_firings(leap_year=False)
            impact = replace(impact, stops_scheduler=dateless)
        return Review(content=content, evidence=evidence, failed_fixtures=failed, impact=impact)

    def way_back(self, to: str | None) -> WayBack:
        """Damage to what is being undone must not block it, so all but the bytes to put back are optional."""
        home, loop = self.home, self.loop
        goal = find_candidate(self.stream, loop.id, to) if to is not None and to != ORIGINAL else None
        way = way_back(lineage(self.stream, loop), to, goal)
        if not way.undone:
            return way
        newest, oldest = way.undone[0], way.undone[-1]
        content = any_base_copy(home, self.stream, loop.id, oldest)
        stored = home.files.read_intact(
            candidate_file(loop.id, newest.id, CANDIDATE), loop.revision.spec_hash
        )
        way = replace(way, content=content, source_is_stored=stored is not None)
        with suppress(Refused):
            evidence = home.files.evidence(loop.id, newest.id, newest.proposal)
            if newest is oldest and evidence.undo_risk is not None:  # This spares loading the comparator.
                trigger = _moves_trigger(evidence)
                return replace(way, impact=self._impact(evidence.undo_risk, trigger))
        return replace(way, impact=self.impact_of(content))

    def impact_of(self, content: bytes | None) -> Impact:
        """Of replacing the source with these bytes."""
        source = self.loop.source
        if source is None or content is None or source == content:
            return self._impact(ResumeRisk(), False)
        before, risk = _trigger(source), ResumeRisk()
        # A spec that is not valid has run nothing.
        if before and self._source_has_run() and self._resumable:
            from evolve.comparator.evaluate import resume_risk

            risk = resume_risk(source, content, self.loop.revision.target)
        return self._impact(risk, bool(before and (after := _trigger(content)) and before.text != after.text))

    @cached_property
    def _resumable(self) -> list[RunSummary]:
        return self.runs.resumable()

    def _source_has_run(self) -> bool:
        """A hand edit that was never compiled has not touched any run of the compiled output."""
        loop, output = self.loop, output_of(self.loop)
        vouched = loop.state.output is not None and loop.state.policy.rebuild != NO_REBUILD
        untouched = output.compiled and vouched and not (output.changed or output.out_of_date)
        return not (loop.drift and untouched) or loop.scheduled_by_loopy

    def _impact(self, risk: ResumeRisk, new_trigger: bool) -> Impact:
        broken = [run.run_id for run in self._resumable if risk.strikes(run)] if risk else []
        dead = [run.run_id for run in self.runs.defaults() if run.status in ("failed", "uncertain")]
        return Impact(broken_runs=tuple(broken), dead_runs=tuple(dead), new_trigger=new_trigger)

    def full_id(self, name: str) -> str:
        """Of the candidate that a prefix names. Any other name is left as it is."""
        with suppress(NotFound):
            return find_candidate(self.stream, self.loop.id, name).id
        return name

    def unreported(self) -> ev.Event | None:
        seq, changed = Claims(self.home.root, self.loop.id).unreported(), self.loop.state.last_change
        if seq and changed and now() - changed.at < RETRY_WITHIN_MS:
            for event in self.stream.events("seq = ? AND loop = ?", seq, self.loop.id):
                if isinstance(event.fact, ev.Intent) and event.fact.revision == self.loop.revision:
                    return event
        return None


def _moves_trigger(evidence: Evidence) -> bool:
    base, candidate = evidence.base, evidence.candidate
    return bool(base and candidate and base.trigger != candidate.trigger)


def _trigger(source: bytes) -> "Trigger | None":
    """None for a spec that is not valid."""
    from evolve.comparator.triggers import trigger_of
    from evolve.spec.document import read_spec

    spec = read_spec(source).spec
    return trigger_of(spec) if spec else None
