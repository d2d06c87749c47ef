"""Checks that the record is whole, and that the disk agrees with it."""

import re
from collections.abc import Callable, Iterator

from evolve.errors import BadInput, Refused
from evolve.lifecycle import events as ev
from evolve.service.audit.agreement import Agreement, compare_with_disk
from evolve.service.home import Home
from evolve.service.records import Record
from evolve.store.backlog import still_to_go
from evolve.store.files import EVIDENCE, named_by
from evolve.store.integrity import chained_events, schema_faults
from evolve.store.stream import Stream

MAX_BREAKS = 20


class Verified(Record, frozen=True, kw_only=True):
    ok: bool
    events: int
    files: int
    loops: int
    head: str
    breaks: tuple[str, ...]
    """The first one first."""
    omitted_breaks: int = 0
    notices: tuple[str, ...]


def head(home: Home) -> str:
    """A token to keep elsewhere. It vouches for every event so far."""
    home.database.require_exists()
    with home.database.reading() as stream:
        return _token(stream)


def verify(home: Home, kept_head: str | None, progress: Callable[[int, int], None]) -> Verified:
    home.database.require_exists()
    # Listed before the snapshot, so that a proposal under way is either in the note or in the stream.
    unnamed = {str(path.relative_to(home.root)) for path in home.root.glob(f"revisions/*/*/{EVIDENCE}")}
    unnamed.difference_update(note.files if (note := home.files.unnamed()) else ())

    with home.database.reading() as stream:
        events, token = stream.head()[0], _token(stream)
        breaks = [*_against_head(stream, kept_head)]
        damage: dict[str, str] = {}
        files = 0
        try:
            for event in chained_events(stream):
                named = named_by(event)
                files += len(named)
                unnamed.difference_update(named)
                _check_files(home, event, named, damage)
                progress(event.seq, events)
        except Refused as broken:
            breaks.insert(0, broken.message)
            unnamed.clear()
        breaks += schema_faults(stream)
    if damage:
        _excuse_redactions(home, events, damage)
    breaks += damage.values()
    breaks += [f"`{home.root / name}` is named by no event: the history was cut" for name in sorted(unnamed)]

    # The loops are read through the views, which mean nothing once the record is broken.
    disk = Agreement() if breaks else compare_with_disk(home)
    breaks += disk.breaks
    left = [name for name in still_to_go(home.files) if (home.root / name).exists()]
    unfinished = [f"a redaction has yet to remove `{home.root / name}`" for name in left[:MAX_BREAKS]]
    return Verified(
        ok=not breaks,
        events=events,
        files=files,
        loops=disk.loops,
        head=token,
        breaks=tuple(breaks[:MAX_BREAKS]),
        omitted_breaks=len(breaks[MAX_BREAKS:]),
        notices=(*disk.notices, *unfinished),
    )


def _check_files(home: Home, event: ev.Event, named: dict[str, str], damage: dict[str, str]) -> None:
    for name, expected in named.items():
        try:
            home.files.read(name, expected)
        except Refused as error:
            damage[name] = f"{error.message} (named by event {event.seq})"
    if isinstance(event.fact, ev.Redacted):
        for name in event.fact.files:
            damage.pop(name, None)


def _excuse_redactions(home: Home, after: int, damage: dict[str, str]) -> None:
    """A redaction may have landed while we looked. It is on record before any of its files goes."""
    with home.database.reading() as stream:
        for event in stream.events("seq > ? AND type = ?", after, ev.Redacted.type):
            _check_files(home, event, {}, damage)


def _against_head(stream: Stream, kept_head: str | None) -> Iterator[str]:
    if kept_head is None:
        return
    parts = re.fullmatch(r"([0-9]{1,18}):([0-9a-f]{64})", kept_head.strip())
    if not parts:
        raise BadInput("bad-head", "that is not a head token", hint="give what `loopyd audit head` printed")
    seq = int(parts[1])
    if (found := stream.hash_at(seq)) is None:
        yield f"the history was cut: the head token names event {seq}, and the last one is {stream.head()[0]}"
    elif found != parts[2]:
        yield f"the history was rewritten: event {seq} is not the one that the head token names"


def _token(stream: Stream) -> str:
    return ":".join(map(str, stream.head()))
