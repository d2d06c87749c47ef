"""The small values that events, state and decisions share."""

from collections.abc import Callable
from typing import Literal, get_args

from msgspec import Struct

from evolve.errors import BadInput, Forbidden

MAX_NAME = 200
MAX_REASON = 4000
NO_REBUILD = "none"

Status = Literal["candidate", "active", "superseded", "rejected", "rolled-back"]
Role = Literal["viewer", "proposer", "approver"]
"""Each role may do all that the ones before it may."""


class Caller(Struct, frozen=True):
    actor: str
    os_user: str
    surface: str
    role: Role = "approver"
    has_left: Callable[[], bool] = lambda: False
    """Whether they have stopped waiting for the answer. Nothing is decided for them after that."""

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


def encodable(what: str, text: str) -> str:
    try:
        text.encode()
    except UnicodeEncodeError:
        raise BadInput("not-unicode", f"the {what} is not valid Unicode", hint="write it in UTF-8") from None
    return text
