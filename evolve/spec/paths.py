"""Places in a spec."""

from msgspec import Struct

Path = tuple[str | int, ...]
"""Keys as the file spells them, and list positions: `("body", 1, "allowed-tools")`."""
Position = tuple[int, int]
"""A line and a column, both from 1."""


class Remark(Struct, frozen=True):
    """A problem that knows its path but not yet its line."""

    code: str
    path: Path
    message: str
    help: str
    at_key: bool = False
    """The key is at fault, not its value."""
