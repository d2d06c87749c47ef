"""The upkeep of the store itself."""

from evolve.lifecycle.events.fact import Fact


class Redacted(Fact, frozen=True):
    type = "redacted"
    reason: str
    files: tuple[str, ...]


class Discarded(Fact, frozen=True):
    """A writer died between writing files and the event that would have named them."""

    type = "discarded"
    files: tuple[str, ...]


class Migrated(Fact, frozen=True):
    type = "migrated"
    migrations: tuple[str, ...]
