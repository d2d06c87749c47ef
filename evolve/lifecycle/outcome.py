"""What follows from an intent: the events that complete it, and what recovery makes of an interrupted one."""

from typing import Any, Literal

from evolve.lifecycle import events as ev
from evolve.lifecycle.values import Revision


def completion(
    before: Revision | None, intent: ev.Intent, candidate: str | None, seq: int | None
) -> list[ev.NewEvent]:
    """The outcome, then an event for each other candidate that it affects, so no view repeats a rule."""
    after = intent.revision
    shared: dict[str, Any] = {
        "reason": intent.reason,
        "revision": after,
        "replaced": before.spec_hash if before else None,
        "compiled": intent.compiled,
        "intent": seq,
    }
    displaced = before.active if before and before.active != after.active else None
    superseded = [ev.NewEvent(ev.Superseded(), displaced)] if displaced else []
    match intent:
        case ev.Approved(base_score=base_score, score=score, waivers=waivers):
            activated = ev.Activated(**shared, base_score=base_score, score=score, waivers=waivers)
            return [ev.NewEvent(activated, candidate), *superseded]
        case ev.RollingBack(unwinds=unwinds):
            unwound = [ev.NewEvent(ev.Unwound(intent.reason), each) for each in unwinds]
            reinstated = [ev.NewEvent(ev.Reinstated(), after.active)] if after.active else []
            return [ev.NewEvent(ev.RolledBack(**shared), candidate), *unwound, *reinstated]
        case ev.Installing(score=score, kept=kept):
            return [ev.NewEvent(ev.Installed(**shared, score=score, kept=kept)), *superseded]
        case ev.Uninstalling():
            return [ev.NewEvent(ev.Uninstalled(**shared))]
    return [ev.NewEvent(ev.Restored(**shared))]


def writes_source(intent: ev.Intent) -> bool:
    return not isinstance(intent, ev.Installing | ev.Uninstalling)


def recovery(intent: ev.Intent, source_hash: str | None) -> Literal["finished", "failed", "abandoned"]:
    """The source may have been running for days, so recovery follows it and never writes it."""
    if not writes_source(intent) or source_hash == intent.revision.spec_hash:
        return "finished"
    return "failed" if source_hash == intent.found_source else "abandoned"
