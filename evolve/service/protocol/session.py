"""One spell under the write lock: recovery first, then the caller's own events."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress

from msgspec import Struct

from evolve.errors import BadInput, LoopydError, Refused
from evolve.host.registry import is_loop_id
from evolve.lifecycle import events as ev
from evolve.lifecycle.loop import Loop
from evolve.lifecycle.values import Caller, Role, reason_given
from evolve.service.home import Home, now
from evolve.service.inspection import find_candidate, inspect, require_changeable
from evolve.service.protocol.recovery import Recovery, recover
from evolve.service.protocol.refusals import end_streaks, record_refusal
from evolve.store.files import kept_file
from evolve.store.stream import Stream

FIRST_SIGHT = "found in the registry"


class Session(Struct, frozen=True):
    home: Home
    stream: Stream
    caller: Caller
    recovery: Recovery
    while_waiting: Callable[[], None]

    def append(self, loop: str | None, *events: ev.NewEvent, files: Mapping[str, bytes] | None = None) -> int:
        with self.home.files.adding(self.stream.head()[0] + 1, files or {}):
            return self.stream.append(loop, self.caller, now(), events)

    def open(self, loop_id: str, output: dict[str, str] | None = None) -> Loop:
        """A loop that may be changed. One that only Loopy's registry knows enters the record here.

        `output` is the hashes to enter it with, from a caller that has checked them.
        """
        loop = inspect(self.home, self.stream, loop_id)
        if cause := self.recovery.stuck.get(loop_id):
            message = f"an interrupted change to `{loop_id}` cannot be recovered: {cause}"
            raise Refused("interrupted", message, hint="mend that, and try again")
        require_changeable(self.home, loop)
        if loop.state.revision is not None:
            return loop
        self._record_first_sight(loop, output)
        return inspect(self.home, self.stream, loop_id)

    def _record_first_sight(self, loop: Loop, output: dict[str, str] | None) -> None:
        spec_hash = loop.revision.spec_hash
        copy = (
            {kept_file(loop.id, spec_hash): loop.source} if loop.source is not None and not loop.drift else {}
        )
        installed = ev.Installed(
            reason=FIRST_SIGHT,
            revision=loop.revision,
            kept=spec_hash if copy else None,
            output=output,
        )
        self.append(loop.id, ev.NewEvent(installed), files=copy)


class Attempt(Struct, frozen=True):
    """A decision as it was asked for: what goes on record if it is refused."""

    action: str
    loop: str
    reason: str | None = None
    candidate: str | None = None
    role: Role = "approver"

    def authorize(self, caller: Caller) -> str:
        """Returns the reason as it will be recorded."""
        caller.require(self.role)
        return reason_given(self.reason)


@contextmanager
def writing(home: Home, caller: Caller, *, finishing: bool = False) -> Iterator[Session]:
    """A stopping server waits for a lock only for `finishing` a change that has begun."""
    while_waiting = (lambda: None) if finishing else home.require_not_stopping
    with home.database.writing(caller, home.tell, while_waiting) as stream:
        yield Session(home, stream, caller, recover(home, stream, caller), while_waiting)


@contextmanager
def deciding(home: Home, caller: Caller, attempt: Attempt) -> Iterator[tuple[Session, str]]:
    """A session, and the checked reason. Any refusal inside it becomes an event."""
    with recording_refusals(home, caller, attempt) as reason, writing(home, caller) as session:
        require_present(caller)
        yield session, reason
        end_streaks(home, session.stream, attempt.loop)


@contextmanager
def recording_refusals(home: Home, caller: Caller, attempt: Attempt) -> Iterator[str]:
    """Yields the checked reason. Enter it outside the write lock."""
    reason = None
    try:
        reason = attempt.authorize(caller)
        yield reason
    except (Refused, BadInput) as refusal:
        if is_loop_id(attempt.loop) and refusal.code != "rebuild-failed":  # That has an event of its own.
            caller.before_refusal()
            with writing(home, caller) as session:
                _record(session, attempt, reason, refusal)
        raise


def require_present(caller: Caller) -> None:
    """They may have given up and asked again, or changed their mind."""
    if caller.has_left():
        raise Refused("client-gone", "the client left before the decision, so nothing was decided")


def _record(session: Session, attempt: Attempt, reason: str | None, refusal: Refused | BadInput) -> None:
    candidate = None
    with suppress(LoopydError):
        candidate = find_candidate(session.stream, attempt.loop, attempt.candidate or "").id
    fact = ev.Refusal(
        action=attempt.action, code=refusal.code, message=refusal.message, reason=reason or None
    )
    record_refusal(session.home, session.stream, session.caller, attempt.loop, candidate, fact)
