"""The hashes to record for compiled output that we did not see built."""

import os
from collections.abc import Iterable
from contextlib import suppress

from evolve.errors import Refused
from evolve.host.artifact import SOURCE, Artifact, Manifest
from evolve.lifecycle.loop import Loop
from evolve.service.output import compiler_agrees, hashes_of, output_of, stale_runner

COMPILING_SECONDS = 5
"""The compiler writes the source last, and a copy may take the files in any order."""


def first_hashes(loop: Loop, seconds: int | None = None) -> dict[str, str] | None:
    """No hashes if it is not from the source, so that it is drift. None if no record is due.

    It may wait for the compiler, so ask before taking the write lock.
    """
    if loop.state.output is not None or loop.drift:  # An edited source shows nothing about the output.
        return None
    if loop.state.revision and (not (output := output_of(loop)).compiled or output.out_of_date):
        return None
    return vouched_hashes(loop, seconds)


def vouched_hashes(loop: Loop, seconds: int | None = None) -> dict[str, str]:
    hashes = hashes_of(loop)  # First, so that an edit during the check is drift.
    # The owner's command may compile in its own way, and write files that we do not know.
    by_loopy = not loop.state.policy.rebuild
    agrees = compiler_agrees(loop, seconds) if by_loopy else None
    if agrees is False:
        return {}
    with suppress(OSError, Refused):
        manifest = Artifact(loop.revision.path).manifest()
        if manifest.is_compiled and (
            stale_runner(loop)
            or (by_loopy and not agrees and _predates_source(loop, hashes))
            or _other_caps(loop, manifest)
        ):
            return {}
    return hashes


def _predates_source(loop: Loop, files: Iterable[str]) -> bool:
    source, *output = (os.stat(f"{loop.revision.path}/{name}").st_mtime for name in (SOURCE, *files))
    return source > max(output, default=source) + COMPILING_SECONDS


def _other_caps(loop: Loop, manifest: Manifest) -> bool:
    """Loopy's compilers copy the caps into the lock."""
    from evolve.spec.document import read_spec

    locked = manifest.caps
    if not (isinstance(locked, dict) and (spec := read_spec(loop.source or b"").spec)):
        return False
    budget = locked["budget"] if isinstance(locked.get("budget"), dict) else {}
    ours = (spec.caps.max_iterations, spec.caps.budget.tokens, spec.caps.budget.usd)
    return (locked.get("max_iterations"), budget.get("tokens"), budget.get("usd")) != ours
