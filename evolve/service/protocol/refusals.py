"""Puts refusals on record, and counts those that repeat.

Cron meets the same refusal every minute, and the stream can never forget one. So after its first few, a
streak is recorded at its 8th, 16th, 32nd … refusal, each event standing for those since the last. The rest is
recorded when the streak ends.
"""

from contextlib import suppress

import msgspec
from msgspec.structs import replace

from evolve.disk import make_folder, read_file, remove_file, write_file
from evolve.host.registry import is_loop_id
from evolve.lifecycle import events as ev
from evolve.lifecycle.values import Caller
from evolve.service.home import Home, now
from evolve.store.claims import Claims
from evolve.store.stream import Stream

FEW = 4
MOST_STREAKS = 50


class Streak(msgspec.Struct):
    who: tuple[str, str, str]
    candidate: str | None
    latest: ev.Refusal
    latest_at: int = 0
    seen: int = 0
    unrecorded: int = 0


def record_refusal(
    home: Home, stream: Stream, caller: Caller, loop_id: str, candidate: str | None, refusal: ev.Refusal
) -> None:
    streaks = _load(home, loop_id)
    if len(streaks) >= MOST_STREAKS:
        end_streaks(home, stream, loop_id)
        streaks = {}
    who = (caller.actor, caller.os_user, caller.surface)
    # An approver's reasons are part of the history. Anyone else could fill it by varying theirs.
    words = refusal.reason if caller.role == "approver" else None
    key = msgspec.json.encode((who, candidate, refusal.action, refusal.code, words)).decode()
    streak = streaks.setdefault(key, Streak(who, candidate, refusal))
    streak.latest, streak.latest_at = refusal, now()
    streak.seen, streak.unrecorded = streak.seen + 1, streak.unrecorded + 1
    if streak.seen <= FEW or streak.seen.bit_count() == 1:
        _append(stream, loop_id, streak)
    _save(home, loop_id, streaks)


def end_streaks(home: Home, stream: Stream, loop_id: str) -> None:
    """When something is at last decided about the loop."""
    if is_loop_id(loop_id) and (streaks := _load(home, loop_id)):
        for streak in streaks.values():
            _append(stream, loop_id, streak)
        _save(home, loop_id, {})


def _append(stream: Stream, loop_id: str, streak: Streak) -> None:
    if streak.unrecorded:
        event = ev.NewEvent(replace(streak.latest, times=streak.unrecorded), streak.candidate)
        stream.append(loop_id, Caller(*streak.who), streak.latest_at, [event])
        streak.unrecorded = 0


def _load(home: Home, loop_id: str) -> dict[str, Streak]:
    with suppress(OSError, msgspec.DecodeError):
        if content := read_file(Claims(home.root, loop_id).folder / "refusals.json"):
            return msgspec.json.decode(content, type=dict[str, Streak])
    return {}


def _save(home: Home, loop_id: str, streaks: dict[str, Streak]) -> None:
    """Not durable: if it is lost, the next refusal only starts a new streak."""
    path = Claims(home.root, loop_id).folder / "refusals.json"
    with suppress(OSError):
        remove_file(path)
        if streaks:
            make_folder(path.parent, durable=False)
            write_file(path, msgspec.json.encode(streaks), durable=False)
