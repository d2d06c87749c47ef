"""`scheduler.json`: who is running each loop now, and when Loopy's scheduler will next start it."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from msgspec import Struct

from evolve.host import documents
from evolve.host.lock import RegistryLock
from evolve.host.processes import is_holder
from evolve.lifecycle.values import Running

US = "loopyd-guard"
"""Marks a copy of one of our claims, put here for Loopy to see. We go by the claim itself."""

Slot = dict[str, Any]


class SchedulerFile(Struct):
    loops: dict[str, Any] = {}
    """Left loose, so that one loop's odd entry is no trouble for another."""


class Scheduler:
    def __init__(self, root: Path) -> None:
        self.path = root / "scheduler.json"
        self._lock = RegistryLock(root)

    def claims(self) -> dict[str, Slot]:
        """By loop, live or not."""
        slots = (documents.load(self.path, SchedulerFile) or SchedulerFile()).loops
        return {loop: claim for loop, slot in slots.items() if (claim := _claim_in(slot))}

    def running(self, claim: Slot | None) -> Running | None:
        """The run behind a claim of Loopy's, if it is alive. As for Loopy, one with no pid is not."""
        if claim and claim.get("by") != US and type(pid := claim.get("pid")) is int:
            name = str(claim.get("runId") or claim.get("action"))[:128]
            return Running("claim", name, pid, str(self.path)) if is_holder(pid, self.path.stat()) else None
        return None

    def announce(self, loop: str, run_id: str, action: str, at: int) -> Running | None:
        """Shows Loopy our claim. If one of its runs got there first, returns that."""
        claim = {"pid": os.getpid(), "runId": run_id, "action": action, "startedAt": at, "by": US}
        rival = None

        def put(slot: Slot) -> Slot:
            nonlocal rival
            rival = self.running(_claim_in(slot))
            return slot if rival else slot | {"active": claim}

        self._edit(loop, put)
        return rival

    def withdraw(self, loop: str, pid: int) -> None:
        """Removes the claim, if it names this pid."""
        self._edit(loop, lambda slot: _without(slot, "active") if _claim_in(slot).get("pid") == pid else slot)

    def reschedule(self, loop: str) -> None:
        """With no due time, Loopy's scheduler works one out from the source."""
        self._edit(loop, lambda slot: _without(slot, "nextDueAt", "pendingDueAt"))

    def _edit(self, loop: str, change: Callable[[Slot], Slot]) -> None:
        def edit_slots(document: Slot) -> None:
            slots = document.get("loops", {})
            before = slots[loop] if isinstance(slots.get(loop), dict) else {}
            if (after := change(before)) != before:
                document["loops"] = slots | {loop: after} if after else _without(slots, loop)

        self._lock.edit(self.path, edit_slots)


def _claim_in(slot: object) -> Slot:
    claim = slot.get("active") if isinstance(slot, dict) else None
    return claim if isinstance(claim, dict) else {}


def _without(mapping: Slot, *keys: str) -> Slot:
    return {key: value for key, value in mapping.items() if key not in keys}
