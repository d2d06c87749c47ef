"""Which events are news, and what a receiver is told of each. Reasons and error messages are left out."""

import re
from datetime import UTC, datetime

from evolve.lifecycle import events as ev
from evolve.lifecycle.values import Cause
from evolve.service.queries.phrases import CAUSES, terms_of
from evolve.service.queries.timeline import moment
from evolve.service.records import Record
from evolve.store.log import Filter, matching
from evolve.store.stream import Stream, decode_event
from evolve.wording import counted

NEWS = (
    *("proposed", "withdrawn", "activated", "rejected", "rolled-back", "restored"),
    *("held", "released", "kept", "trial-passed", "run-retired", "unlocked"),
    *("drifted", "failed", "rebuild-failed"),
)


class Subject(Record, frozen=True, kw_only=True):
    seq: int
    loop_id: str
    candidate: str | None = None
    others: tuple[str, ...] = ()
    """The candidates that the same decision rejected too."""
    actor: str
    gates: tuple[str, ...]
    """Those that a proposal raised, or that an activation waived."""
    cause: Cause | None = None
    """Why a rollback happened by itself."""
    link: str


class Message(Record, frozen=True):
    """`type`, `timestamp` and `data` as Standard Webhooks has them, and `text` for Slack and its like."""

    type: str
    timestamp: datetime
    text: str
    data: Subject


def news_after(seq: int, limit: int | None = None) -> Filter:
    return Filter(types=NEWS, imported=False, after=seq, limit=limit)


def next_news(stream: Stream, after: int) -> list[ev.Event]:
    """The events of the next message: one, or all that a single decision rejected."""
    for row in matching(stream, news_after(after, 1)):
        first = decode_event(row[:-1])
        count = first.fact.among if isinstance(first.fact, ev.Rejected) else 1
        return list(stream.events("seq >= ? AND seq < ?", first.seq, first.seq + count))
    return []


def message(events: list[ev.Event], address: str) -> Message:
    """`address` is the control center's."""
    event, *others = events
    said, loop_id = moment(event), event.loop or ""
    page = f"candidates/{event.candidate}" if event.candidate else "timeline"
    subject = Subject(
        seq=event.seq,
        loop_id=loop_id,
        candidate=event.candidate,
        others=tuple(each.candidate for each in others if each.candidate),
        actor=_plain(event.actor),
        gates=said.gates or said.waivers,
        cause=event.fact.cause if isinstance(event.fact, ev.RolledBack) else None,
        link=f"{address}/loops/{loop_id}/{page}",
    )
    of = "of" if event.candidate and isinstance(event.fact, ev.RebuildFailed) else None
    what = " ".join(filter(None, (subject.actor, said.words, of, event.candidate)))
    text = f"{_plain(loop_id)}: {what}{_remark(event.fact)}. {subject.link}"
    return Message(said.type, datetime.fromtimestamp(event.at / 1000, UTC), text, subject)


def _remark(fact: ev.Fact) -> str:
    match fact:
        case ev.Proposed(fatal=fatal) if fatal:
            return f", which cannot be approved ({', '.join(fatal)})"
        case ev.Proposed(required=required):
            return f", which waits for a decision (gates: {', '.join(required) or 'none'})"
        case ev.Rejected(among=among) if among > 1:
            return f" and {counted(among - 1, 'other')}"
        case ev.Activated(waivers=waivers):
            waiving = [f"waiving {', '.join(waivers)}"] if waivers else []
            return "".join(f", {part}" for part in (*terms_of(fact), *waiving))
        case ev.RolledBack(cause=cause) if cause:
            return f", because {CAUSES[cause]}"
    return ""


def _plain(name: str) -> str:
    """Only its words. Chat programs make markup, mentions and links of nearly all other signs."""
    return " ".join(re.findall(r"[^\W_]+(?:[-_][^\W_]+)*", name)) or "someone"
