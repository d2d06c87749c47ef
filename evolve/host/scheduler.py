"""Claims in `scheduler.json`: who is running a loop now. Writes need the registry lock."""

import os
from pathlib import Path

from msgspec import Struct, to_builtins

from evolve.disk import remove_file, temporary_for
from evolve.host import documents
from evolve.host.processes import is_holder

US = "loopyd"


class Claim(Struct, frozen=True, omit_defaults=True, rename="camel"):
    pid: int
    run_id: str = ""
    action: str = ""
    started_at: float = 0
    by: str = ""
    child_pid: int | None = None
    """Ours alone: the command that `pid` started, which keeps the claim alive if `pid` is killed."""


class Slot(Struct):
    active: Claim | None = None


class Document(Struct):
    loops: dict[str, Slot] = {}


class Scheduler:
    def __init__(self, root: Path) -> None:
        self.path = root / "scheduler.json"

    def claims(self) -> dict[str, Claim]:
        """By loop, live or not."""
        slots = (documents.load(self.path, Document) or Document()).loops
        return {loop: slot.active for loop, slot in slots.items() if slot.active}

    def holder(self, claim: Claim) -> int | None:
        written_at = self.path.stat().st_mtime
        return next((pid for pid in (claim.pid, claim.child_pid) if pid and is_holder(pid, written_at)), None)

    def claim(self, loop: str, claim: Claim) -> None:
        self._put(loop, claim)

    def release(self, loop: str) -> None:
        claim = self.claims().get(loop)
        if claim and claim.pid == os.getpid():
            self._put(loop, None)

    def _put(self, loop: str, claim: Claim | None) -> None:
        # Rewriting the file would make a dead claim look recent, so any that we left behind go too.
        dead = {name: None for name, held in self.claims().items() if held.by == US and not self.holder(held)}
        document = documents.load_for_edit(self.path)
        slots = document.setdefault("loops", {})
        for name, active in (dead | {loop: claim}).items():
            slots.setdefault(name, {}).pop("active", None)
            if active:
                slots[name]["active"] = to_builtins(active)
            elif not slots[name]:
                del slots[name]
        documents.save(self.path, document)

    def sweep(self) -> None:
        remove_file(temporary_for(self.path))
