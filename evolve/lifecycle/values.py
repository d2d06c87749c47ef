"""The small values that events, state and decisions share."""

from collections.abc import Callable
from contextlib import suppress
from typing import Literal, get_args

from msgspec import Struct

from evolve.errors import BadInput, Forbidden

MAX_NAME = 200
MAX_REASON = 4000
MAX_TRIAL = 1000
NO_REBUILD = "none"
ORIGINAL = "original"
"""Names the spec as first installed, which no candidate holds."""

Status = Literal["candidate", "active", "superseded", "rejected", "rolled-back"]
Cause = Literal["trial-failed", "expired", "rebuild-failed"]
"""Why a change happened that nobody asked for at the time."""
Role = Literal["viewer", "proposer", "approver"]
"""Each role may do all that the ones before it may."""


class Caller(Struct, frozen=True):
    actor: str
    os_user: str
    surface: str
    role: Role = "approver"
    has_left: Callable[[], bool] = lambda: False
    """Whether they have stopped waiting for the answer. Nothing is decided for them after that."""
    before_refusal: Callable[[], None] = lambda: None
    """Called before a refusal of theirs is recorded. It may raise, to keep one more off the record."""

    def require(self, role: Role) -> None:
        ranks = get_args(Role)
        if ranks.index(self.role) < ranks.index(role):
            raise Forbidden(
                "role",
                f"`{self.actor}` is a {self.role}, and this needs the {role} role",
                hint=f"ask someone whose token has the {role} role",
            )


class Revision(Struct, frozen=True, omit_defaults=True):
    """What is installed, and where."""

    path: str
    target: str
    spec_hash: str
    active: str | None = None
    """The candidate that it came from; None for the spec as first installed."""
    previous: str | None = None
    """The candidate that a rollback would make active again."""


class Waived(Struct, frozen=True, omit_defaults=True):
    """A waived gate, with the ceiling or rank that it let move, if there is one."""

    gate: str
    setting: str | None = None
    before: int | float | str | None = None
    after: int | float | str | None = None


class Running(Struct, frozen=True, omit_defaults=True, rename="camel"):
    """What shows that a loop is at work."""

    kind: Literal["claim", "journal-lock"]
    run_id: str
    pid: int
    file: str | None = None
    """The file of Loopy's that names the pid. Our own claims need none: the kernel keeps them."""


class Policy(Struct, frozen=True, rename="camel"):
    rebuild: str | None = None
    """A shell command, or `none`. None is Loopy's compiler."""
    rebuild_timeout: int = 120
    second_person: bool = False


def stated(what: str, text: str, limit: int) -> str:
    """A name or a reason that is fit for the record."""
    if len(text) > limit:
        raise BadInput(f"long-{what}", f"the {what} is longer than {limit:,} characters", hint="shorten it")
    text = encodable(what, text)
    if not any(character.isprintable() and not character.isspace() for character in text):
        raise BadInput(f"blank-{what}", f"the {what} is blank", hint=f"give the {what} in words")
    return text.strip()


def reason_given(reason: str | None) -> str:
    """Some changes need no reason, but none takes a blank one."""
    return "" if reason is None else stated("reason", reason, MAX_REASON)


def milliseconds(duration: str) -> int:
    from evolve.spec.durations import duration_ms

    with suppress(ValueError):
        if (found := round(duration_ms(duration))) > 0:
            return found
    raise BadInput("bad-duration", f"`{duration[:64]}` is not a duration such as 90s, 30m, 12h or 7d")


def encodable(what: str, text: str) -> str:
    try:
        text.encode()
    except UnicodeEncodeError:
        raise BadInput("not-unicode", f"the {what} is not valid Unicode", hint="write it in UTF-8") from None
    return text
