"""Which stored bytes may be deleted."""

from collections.abc import Collection
from typing import Literal

from evolve.errors import Refused
from evolve.lifecycle.candidate import Candidate
from evolve.lifecycle.loop import Loop


def reach(
    loop: Loop, spec_hash: str, candidate: Candidate | None, earlier: Collection[str]
) -> Literal["everywhere", "own files"]:
    """`earlier` has the hashes that a rollback could install. An uninstalled loop needs none of its bytes."""
    if not loop.installed:
        return "everywhere"
    is_installed = spec_hash == loop.revision.spec_hash
    if candidate and candidate.status == "candidate":
        message = f"`{candidate.id}` is undecided, so its files are still needed"
        raise Refused("not-final", message, hint="reject it first")
    if candidate and candidate.status in ("rejected", "rolled-back"):
        # A revision that happens to have the same bytes is given up only when it is asked for by name.
        return "own files" if is_installed or spec_hash in earlier else "everywhere"
    if is_installed:
        raise Refused(
            "not-final",
            f"those bytes are the installed spec of `{loop.id}`, so they are still needed",
            hint="first activate a revision without the secret, roll back, or uninstall the loop",
        )
    return "everywhere"
