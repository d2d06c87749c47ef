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


def cause_of(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        file = error.filename.decode(errors="replace") if type(error.filename) is bytes else error.filename
        return error.strerror.lower() + (f" (`{file}`)" if file else "")
    return str(error)


def trouble(error: Exception) -> Unavailable:
    """An error of the system or of SQLite, as one of ours."""
    if isinstance(error, OSError):
        return Unavailable(
            "system", cause_of(error), hint="mend that, and see `loopyd list` for where things stand"
        )
    damaged = getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB"))
    hint = (
        "restore a backup"
        if damaged
        else "check its disk and permissions, and that no shell is writing to it"
    )
    return Unavailable("system", f"audit.db: {error}", hint=hint)
