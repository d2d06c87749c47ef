"""loopyd guards changes to unattended agent loops. See docs/architecture.md for the map."""

__version__ = "0.2.0"
