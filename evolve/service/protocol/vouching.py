"""Checks compiled output that we did not see built, and records its hashes.

The compiler may be slow, so it runs under no lock, and only for a command that relies on the output. A hold
or a rollback never waits for it.
"""

import os
from collections.abc import Iterable
from contextlib import suppress

from evolve.errors import Refused
from evolve.host.artifact import SOURCE, Artifact, Manifest
from evolve.lifecycle import events as ev
from evolve.lifecycle.loop import Loop
from evolve.lifecycle.values import NO_REBUILD, Caller
from evolve.service.home import Home
from evolve.service.inspection import inspect, require_changeable
from evolve.service.output import compiler_agrees, hashes_of, output_of, stale_runner
from evolve.service.protocol.session import writing

COMPILING_SECONDS = 5
"""The compiler writes the source last, and a copy may take the files in any order."""


def check_output(home: Home, caller: Caller, loop_id: str) -> None:
    """Output that failed is checked again, since the fault may have been the compiler's."""
    with home.database.reading() as stream:
        loop = inspect(home, stream, loop_id)
    if not awaits_check(loop):
        return
    require_changeable(home, loop)
    hashes = vouched_hashes(loop)
    if hashes == loop.state.output:
        return
    with writing(home, caller) as session:
        current = inspect(home, session.stream, loop_id)
        if not awaits_check(current) or _basis(current) != _basis(loop):
            return
        if session.open(loop_id, hashes).state.output != hashes:
            session.append(loop_id, ev.NewEvent(ev.OutputRecorded(hashes)))


def awaits_check(loop: Loop) -> bool:
    """An edited source shows nothing about the output, so that puts the check off."""
    state = loop.state
    if state.output or loop.drift or state.interrupted or state.policy.rebuild == NO_REBUILD:
        return False
    if state.revision is None:
        return True
    output = output_of(loop)
    return output.compiled and not output.out_of_date and (state.output is None or bool(output.changed))


def awaits_first_check(loop: Loop) -> bool:
    return loop.state.output is None and awaits_check(loop)


def _basis(loop: Loop) -> object:
    return loop.revision, loop.state.policy.rebuild, loop.state.output


def vouched_hashes(loop: Loop) -> dict[str, str]:
    """Empty if the output is not shown to be from the source, so that it is drift."""
    hashes = hashes_of(loop)  # First, so that an edit during the check is drift.
    # The owner's command may compile in its own way, and write files that we do not know.
    by_loopy = not loop.state.policy.rebuild
    agrees = compiler_agrees(loop, loop.state.policy.rebuild_timeout) if by_loopy else None
    failed_before = loop.state.output is not None
    if agrees is False or (failed_before and not agrees):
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
