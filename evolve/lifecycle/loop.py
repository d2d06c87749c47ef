"""One loop at one moment: what the record says, beside what the disk holds."""

from msgspec import Struct

from evolve.lifecycle.state import LoopState
from evolve.lifecycle.values import Revision
from evolve.wording import listed


class Disk(Struct, frozen=True):
    """The source and the registry entry as they are now. None is one that is not there."""

    source_hash: str | None
    registry_hash: str | None
    registry_path: str | None
    scheduler_authority: str = "host"
    installed_at: int | None = None
    unreadable: str | None = None
    """Why the source, which may well be there, could not be read."""


class Output(Struct, frozen=True):
    """The compiled output as it is now."""

    compiled: bool = False
    """Whether there is any to keep up to date."""
    out_of_date: bool = False
    changed: tuple[str, ...] = ()
    """The files that are not as the last rebuild left them."""
    unreadable_lock: str | None = None
    unproven: bool = False
    """It was never shown to be from the source, so all its files count as changed."""

    @property
    def drift(self) -> str | None:
        if self.changed and self.unproven:
            return "its compiled output is not known to be from this source"
        if self.changed:
            return f"its compiled output was changed outside loopyd: {listed(self.changed)}"
        return None


class Loop(Struct, frozen=True):
    id: str
    state: LoopState
    revision: Revision
    """The recorded one. For a loop that Loopy registered and we have not yet touched, the registry's."""
    disk: Disk
    source: bytes | None = None

    @property
    def installed(self) -> bool:
        return self.state.installed or self.disk.registry_hash is not None

    @property
    def scheduled_by_loopy(self) -> bool:
        """Whether Loopy's scheduler starts it, and not a host trigger such as cron."""
        hold = self.state.hold
        return self.disk.scheduler_authority == "operator" or bool(hold and hold.paused_scheduler)

    @property
    def drift(self) -> str | None:
        """How the source or its registry entry differs from the record, if it does."""
        disk, intent = self.disk, self.state.intent
        if disk.unreadable:
            return f"loop.source.yaml cannot be read: {disk.unreadable}"
        if intent and disk.source_hash in (intent.found_source, intent.revision.spec_hash):
            return None
        if disk.source_hash is None:
            return "loop.source.yaml is missing"
        if disk.source_hash != self.revision.spec_hash:
            return "loop.source.yaml was changed outside loopyd"
        if disk.registry_hash is None:
            return "its registry entry was removed outside loopyd"
        if (disk.registry_hash, disk.registry_path) != (self.revision.spec_hash, self.revision.path):
            return "its registry entry was changed outside loopyd"
        return None
