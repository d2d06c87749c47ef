"""A change to the disk is an intent, then its outcome."""

from typing import Literal

from evolve.lifecycle.events.fact import Fact
from evolve.lifecycle.values import Cause, Revision, Waived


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
    retires: tuple[str, ...] = ()
    """The runs that are set aside with the change."""
    new_trigger: bool = False
    """Whether the schedule moves."""
    cause: Cause | None = None
    edited_at: int | None = None
    """When the files that this replaces were changed outside loopyd, if they were."""
    changed_output: tuple[str, ...] = ()
    """The compiled files among them."""


class Installing(Intent, frozen=True, kw_only=True):
    type = "installing"
    score: int | None = None
    output: dict[str, str] | None = None
    """The hashes of the compiled output, by file."""


class Uninstalling(Intent, frozen=True):
    type = "uninstalling"


class Approved(Intent, frozen=True, kw_only=True):
    type = "approved"
    base_score: int | None
    score: int | None
    waivers: tuple[str, ...]
    waived: tuple[Waived, ...]
    trial: int | None = None
    expires_at: int | None = None
    ends_trial: int | None = None


class RollingBack(Intent, frozen=True, kw_only=True):
    type = "rolling-back"
    unwinds: tuple[str, ...] = ()
    resumes_trial: int | None = None


class Restoring(Intent, frozen=True):
    type = "restoring"


class Retiring(Intent, frozen=True):
    """Only sets runs aside. Its outcome is their `run-retired`."""

    type = "retiring"


class Outcome(Fact, frozen=True, kw_only=True):
    reason: str
    revision: Revision
    replaced: str | None = None
    compiled: bool = False
    intent: int | None = None
    new_trigger: bool = False
    changed_output: tuple[str, ...] = ()
    """The compiled files that had been changed outside loopyd, and that the rebuild replaces."""


class Installed(Outcome, frozen=True, kw_only=True):
    type = "installed"
    score: int | None = None
    kept: str | None = None
    output: dict[str, str] | None = None


class Uninstalled(Outcome, frozen=True):
    type = "uninstalled"


class Activated(Outcome, frozen=True, kw_only=True):
    type = "activated"
    base_score: int | None
    score: int | None
    waivers: tuple[str, ...]
    trial: int | None = None
    """It is rolled back if one of this many first runs or firings fails."""
    expires_at: int | None = None
    """It is rolled back at this time, unless it is kept."""
    ends_trial: int | None = None
    """The trial of the revision that it replaces, if that was not over."""


class RolledBack(Outcome, frozen=True, kw_only=True):
    type = "rolled-back"
    cause: Cause | None = None


class Restored(Outcome, frozen=True, kw_only=True):
    type = "restored"
    edit: str | None = None
    """The hash of the hand edit that was overwritten, of which the intent kept a copy."""


class TrialPassed(Fact, frozen=True):
    type = "trial-passed"
    trial: int


class Kept(Fact, frozen=True):
    """A revision that was temporary or on trial is now there to stay."""

    type = "kept"
    reason: str


class Drifted(Fact, frozen=True):
    """The server noticed a change that was made outside loopyd."""

    type = "drifted"
    how: str
    source_hash: str | None = None


class DriftEnded(Fact, frozen=True):
    type = "drift-ended"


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
    times: int = 1
    """How many refusals this one stands for."""
