"""What is wrong with a spec, or worth a warning, and where."""

from msgspec import Struct


class Problem(Struct, frozen=True, omit_defaults=True):
    code: str
    message: str
    help: str = ""
    """What to write instead."""
    path: str = ""
    line: int = 1
    column: int = 1
