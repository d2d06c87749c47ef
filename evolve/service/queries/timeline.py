"""Events as people read them."""

import msgspec

from evolve.hashing import short
from evolve.lifecycle import events as ev
from evolve.service.home import Home
from evolve.service.inspection import find_candidate, inspect
from evolve.service.records import Record
from evolve.store import views


class Moment(Record, frozen=True, kw_only=True):
    seq: int
    at: int
    type: str
    loop_id: str | None = None
    candidate: str | None = None
    actor: str
    os_user: str
    surface: str
    reason: str | None = None
    waivers: tuple[str, ...] = ()
    detail: str = ""


def decisions(
    home: Home, loop_id: str, *, limit: int, before: int | None = None, candidate: str | None = None
) -> list[Moment]:
    """One page of a loop's timeline, or of one candidate's, newest first."""
    with home.database.reading() as stream:
        inspect(home, stream, loop_id)
        only = find_candidate(stream, loop_id, candidate).id if candidate else None
        numbers = views.decision_numbers(stream, loop_id, before, limit, only)
        events = stream.events(
            "seq IN (SELECT value FROM json_each(?))", msgspec.json.encode(numbers).decode()
        )
        return [moment(event) for event in events][::-1]


def moment(event: ev.Event) -> Moment:
    return Moment(
        seq=event.seq,
        at=event.at,
        type=event.fact.type,
        loop_id=event.loop,
        candidate=event.candidate,
        actor=event.actor,
        os_user=event.os_user,
        surface=event.surface,
        reason=getattr(event.fact, "reason", None) or None,
        waivers=getattr(event.fact, "waivers", ()),
        detail=_about_a_change(event.fact) or _about_upkeep(event.fact),
    )


def _about_a_change(fact: ev.Fact) -> str:
    match fact:
        case ev.Proposed(fatal=fatal, required=required):
            return "gates: " + (", ".join((*fatal, *required)) or "none")
        case (
            ev.RolledBack(revision=revision)
            | ev.RollingBack(revision=revision)
            | ev.Restored(revision=revision)
        ):
            return f"back to {revision.active or 'the original'}"
        case ev.Intent(revision=revision) | ev.Outcome(revision=revision):
            return f"spec {short(revision.spec_hash)}"
        case ev.Refusal(action=action, message=message):
            return f"{action}: {message}"
        case ev.Failed(cause=cause) | ev.RebuildFailed(cause=cause):
            return cause
        case ev.Abandoned():
            return "the source was neither the old nor the new"
        case ev.Recovered(intent=intent, result=result):
            return f"event {intent} was interrupted: {result}"
        case (
            ev.Rebuilding(spec_hash=spec_hash)
            | ev.Rebuilt(spec_hash=spec_hash)
            | ev.RunStarted(spec_hash=spec_hash)
        ):
            return f"spec {short(spec_hash)}"
    return ""


def _about_upkeep(fact: ev.Fact) -> str:
    match fact:
        case ev.RunEnded(exit_status=status):
            return f"exit status {status}"
        case ev.PolicySet(setting=setting, value=value):
            return f"{setting}: {value}"
        case ev.TokenCreated(name=name, role=role):
            return f"{name} ({role})"
        case ev.FixturesSet(name=name) | ev.TokenRevoked(name=name):
            return name
        case ev.Redacted(files=files) | ev.Discarded(files=files):
            return f"{len(files)} files removed"
        case ev.Migrated(migrations=migrations):
            return ", ".join(migrations)
    return ""
