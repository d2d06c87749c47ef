"""Whether a loop is at work: by our claim, by a claim of Loopy's, or by a journal's lock."""

import os
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from evolve.errors import Refused
from evolve.host.documents import UNREADABLE
from evolve.host.processes import inheritors, is_holder
from evolve.host.scheduler import Slot
from evolve.lifecycle.values import Running
from evolve.service.home import Home
from evolve.store.claims import Claims
from evolve.wording import as_unicode

if TYPE_CHECKING:
    from evolve.host.runs import RunFolders


def loopys_claims(home: Home) -> tuple[Mapping[str, Slot], str | None]:
    """By loop; or none, and why they cannot be read."""
    try:
        return home.scheduler.claims(), None
    except Refused as error:
        if error.code != UNREADABLE:
            raise
        return {}, error.message


def running(
    home: Home, loop_id: str, theirs: Mapping[str, Slot], runs: "RunFolders | None"
) -> Iterator[Running]:
    """Raises OSError where it cannot tell. Without `runs`, it looks only at claims."""
    claims = Claims(home.root, loop_id)
    if claimant := claims.claimant():
        pid = claimant.pid
        if not is_holder(pid, os.stat(claims.file)):  # loopyd has gone, and what it started goes on.
            pid = next(iter(inheritors(claims.file, claimant.descriptor)), pid)
        yield Running("claim", claimant.run_id, pid)
    if found := home.scheduler.running(theirs.get(loop_id)):
        yield found
    for live in runs.running() if runs else ():
        yield Running("journal-lock", live.run_id, live.pid, as_unicode(str(live.lock)))
