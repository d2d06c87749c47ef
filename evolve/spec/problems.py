"""What is wrong with a spec, or worth a warning, and where."""

from msgspec import Struct

from evolve.spec.paths import Path


class Problem(Struct, frozen=True, omit_defaults=True):
    code: str
    message: str
    help: str = ""
    """What to write instead."""
    path: str = ""
    line: int = 1
    column: int = 1


class Remark(Struct, frozen=True):
    """A problem that knows its path but not yet its line."""

    code: str
    path: Path
    message: str
    help: str
    at_key: bool = False
    """The key is at fault, not its value."""
