"""What follows from an intent: the events that complete it, and what recovery makes of an interrupted one."""

from typing import Any, Literal

from evolve.lifecycle import events as ev
from evolve.lifecycle.values import Revision


def completion(
    before: Revision | None, intent: ev.Intent, candidate: str | None, seq: int
) -> list[ev.NewEvent]:
    """The outcome, then an event for each other candidate and each run that it affects."""
    retired = [ev.NewEvent(ev.RunRetired(intent.reason, run, seq)) for run in intent.retires]
    if isinstance(intent, ev.Retiring):
        return retired
    return [*_outcome(before, intent, candidate, seq), *retired]


def _outcome(
    before: Revision | None, intent: ev.Intent, candidate: str | None, seq: int
) -> list[ev.NewEvent]:
    after = intent.revision
    shared: dict[str, Any] = {
        "reason": intent.reason,
        "revision": after,
        "replaced": before.spec_hash if before else None,
        "compiled": intent.compiled,
        "intent": seq,
        "new_trigger": intent.new_trigger,
        "changed_output": intent.changed_output if writes_source(intent) else (),
    }
    displaced = before.active if before and before.active != after.active else None
    superseded = [ev.NewEvent(ev.Superseded(), displaced)] if displaced else []
    match intent:
        case ev.Approved():
            activated = ev.Activated(
                **shared,
                base_score=intent.base_score,
                score=intent.score,
                waivers=intent.waivers,
                trial=intent.trial,
                expires_at=intent.expires_at,
                ends_trial=intent.ends_trial,
            )
            return [ev.NewEvent(activated, candidate), *superseded]
        case ev.RollingBack(unwinds=unwinds, cause=cause, resumes_trial=trial):
            unwound = [ev.NewEvent(ev.Unwound(intent.reason), each) for each in unwinds]
            reinstated = [ev.NewEvent(ev.Reinstated(trial), after.active)] if after.active else []
            return [ev.NewEvent(ev.RolledBack(**shared, cause=cause), candidate), *unwound, *reinstated]
        case ev.Installing(score=score, kept=kept, output=output):
            return [ev.NewEvent(ev.Installed(**shared, score=score, kept=kept, output=output)), *superseded]
        case ev.Uninstalling():
            return [ev.NewEvent(ev.Uninstalled(**shared))]
    return [ev.NewEvent(ev.Restored(**shared, edit=intent.kept))]


def writes_source(intent: ev.Intent) -> bool:
    return not isinstance(intent, ev.Installing | ev.Uninstalling | ev.Retiring)


def recovery(intent: ev.Intent, source_hash: str | None) -> Literal["finished", "failed", "abandoned"]:
    """The source may have been running for days, so recovery follows it and never writes it."""
    if not writes_source(intent) or source_hash == intent.revision.spec_hash:
        return "finished"
    return "failed" if source_hash == intent.found_source else "abandoned"
