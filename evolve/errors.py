"""The ways a request ends badly. Each front end maps these to its own exit or status codes."""

from collections.abc import Iterable


class LoopydError(Exception):
    """`code` and `message` may reach the audit log, so spec text and command output go in `details` only."""

    def __init__(self, code: str, message: str, *, hint: str = "", details: Iterable[str] = ()) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.hint = hint
        self.details = tuple(details)


class BadInput(LoopydError):
    """The request itself is malformed."""


class NotFound(LoopydError):
    """It names something that does not exist."""


class Refused(LoopydError):
    """It is understood, and a rule says no."""


class Forbidden(Refused):
    """The caller's role does not reach that far."""


class Unavailable(LoopydError):
    """The disk, the database or a lock got in the way."""


def listed(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def cause_of(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return error.strerror.lower() + (f" (`{error.filename}`)" if error.filename else "")
    return str(error)


def trouble(error: Exception) -> Unavailable:
    """An error of the system or of SQLite, as one of ours."""
    where = "" if isinstance(error, OSError) else "audit.db: "
    hint = "mend that and try again; the next command that writes recovers anything left half done"
    return Unavailable("system", where + cause_of(error), hint=hint)
