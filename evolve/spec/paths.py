"""Places in a spec."""

Path = tuple[str | int, ...]
"""Keys as the file spells them, and list positions: `("body", 1, "allowed-tools")`."""
Position = tuple[int, int]
"""A line and a column, both from 1."""
