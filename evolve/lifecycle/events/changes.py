"""A change to the disk is an intent, then its outcome."""

from typing import Literal

from evolve.lifecycle.events.fact import Fact
from evolve.lifecycle.values import Revision, Waived


class Intent(Fact, frozen=True, kw_only=True):
    reason: str
    revision: Revision
    found_source: str | None = None
    found_registry: str | None = None
    compiled: bool = False
    kept: str | None = None
    """The hash of bytes that were copied to the store first, because no candidate holds them."""
    unsettled: tuple[str, ...] = ()
    """Other loops that recovery has yet to finish, so that the last intent names all the open ones."""


class Installing(Intent, frozen=True, kw_only=True):
    type = "installing"
    score: int | None = None


class Uninstalling(Intent, frozen=True):
    type = "uninstalling"


class Approved(Intent, frozen=True, kw_only=True):
    type = "approved"
    base_score: int | None
    score: int | None
    waivers: tuple[str, ...]
    waived: tuple[Waived, ...]


class RollingBack(Intent, frozen=True, kw_only=True):
    type = "rolling-back"
    unwinds: tuple[str, ...] = ()


class Restoring(Intent, frozen=True):
    type = "restoring"


class Outcome(Fact, frozen=True, kw_only=True):
    reason: str
    revision: Revision
    replaced: str | None = None
    compiled: bool = False
    intent: int | None = None


class Installed(Outcome, frozen=True, kw_only=True):
    type = "installed"
    score: int | None = None
    kept: str | None = None


class Uninstalled(Outcome, frozen=True):
    type = "uninstalled"


class Activated(Outcome, frozen=True, kw_only=True):
    type = "activated"
    base_score: int | None
    score: int | None
    waivers: tuple[str, ...]


class RolledBack(Outcome, frozen=True):
    type = "rolled-back"


class Restored(Outcome, frozen=True):
    type = "restored"


class Failed(Fact, frozen=True):
    """The change did not happen, and the disk is as it was found."""

    type = "failed"
    intent: int
    cause: str


class Abandoned(Fact, frozen=True):
    """The change was interrupted, and by recovery the source was neither the old nor the new."""

    type = "abandoned"
    intent: int
    found_source: str | None


class Recovered(Fact, frozen=True):
    type = "recovered"
    intent: int
    result: Literal["finished", "failed", "abandoned"]


class Refusal(Fact, frozen=True, kw_only=True):
    type = "refused"
    action: str
    code: str
    message: str
    reason: str | None = None
