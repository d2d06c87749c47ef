"""The arguments that commands share, and the reading of their values."""

from argparse import ArgumentTypeError
from typing import Any, get_args

from evolve.errors import BadInput
from evolve.lifecycle.values import Role, Status, milliseconds
from evolve.wording import as_unicode


class Argument:
    def __init__(self, name: str, help: str, **options: Any) -> None:
        self.name, self.help, self.options = name, help, options


def switch(name: str, help: str) -> Argument:
    return Argument(name, help, action="store_true")


def commas(text: str) -> list[str]:
    return [part.strip() for part in text.split(",") if part.strip()]


def whole(text: str, least: int = 0, most: int = 2**62) -> int:
    if not (text.isdecimal() and len(text) < 20 and least <= int(text) <= most):
        bound = f"from {least} to {most}" if most < 2**62 else f"of {least} or more"
        raise ArgumentTypeError(f"`{text}` is not a whole number {bound}")
    return int(text)


def positive(text: str) -> int:
    return whole(text, 1)


def port(text: str) -> int:
    return whole(text, 0, 65_535)


def duration(text: str) -> int:
    try:
        return milliseconds(text)
    except BadInput as error:
        raise ArgumentTypeError(error.message) from None


def timestamp(text: str) -> int:
    from datetime import UTC, datetime

    try:
        parsed = datetime.fromisoformat(text)
    except ValueError:
        raise ArgumentTypeError(f"`{text}` is not a time such as 2027-01-02 or 2027-01-02T03:00") from None
    return round(parsed.replace(tzinfo=parsed.tzinfo or UTC).timestamp() * 1000)


LOOP = Argument("loop", "the loop's id", type=as_unicode)
CANDIDATE = Argument("candidate", "its id, or a unique prefix of its id or of its hash", type=as_unicode)
ACTOR = Argument(
    "--actor", "who is acting (default: the OS user, who is recorded in any case)", metavar="NAME"
)
REASON = Argument("--reason", "why, for the record", required=True, metavar="TEXT")
NOTE = Argument("--reason", "why, for the record", metavar="TEXT")
JSON = switch("--json", "print JSON")
DRY_RUN = switch("--dry-run", "make every check and say what would happen, but write nothing")
RETIRE_RUNS = switch("--retire-runs", "set aside the unfinished runs that the change would break")
WAIVE = Argument(
    "--waive",
    "exact gate ids, with commas; may repeat",
    type=commas,
    action="extend",
    default=[],
    metavar="IDS",
)
LIMIT = Argument("--limit", "how many to show (default: 100, or all with --json)", type=positive, metavar="N")
STATUS = Argument("--status", "only candidates in this state", choices=get_args(Status))
ROLE = Argument("--role", "what the token may do", choices=get_args(Role), required=True)
