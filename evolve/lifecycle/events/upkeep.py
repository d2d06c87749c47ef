"""The upkeep of the store itself."""

from evolve.lifecycle.events.fact import Fact


class Redacted(Fact, frozen=True):
    """The first event of a redaction names all its files. Other candidates of the same bytes get one too."""

    type = "redacted"
    reason: str
    files: tuple[str, ...]
    spec_hash: str | None = None


class BaseRedacted(Fact, frozen=True):
    """A candidate lost its base, and the evidence that quoted it. Its own bytes stay."""

    type = "base-redacted"


class Discarded(Fact, frozen=True):
    """A writer died between writing files and the event that would have named them."""

    type = "discarded"
    files: tuple[str, ...]


class Migrated(Fact, frozen=True):
    type = "migrated"
    migrations: tuple[str, ...]


class WebhookAdded(Fact, frozen=True):
    """Its URL is a secret, and so is not here."""

    type = "webhook-added"
    reason: str
    name: str


class WebhookRemoved(Fact, frozen=True):
    type = "webhook-removed"
    reason: str
    name: str
