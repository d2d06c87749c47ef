"""A loop's compiled output: how it stands, and how it is rebuilt."""

import os
from contextlib import suppress

from evolve.errors import Refused, cause_of
from evolve.host.artifact import SOURCE, Artifact
from evolve.host.output import changed_files, output_hashes
from evolve.host.processes import find_program
from evolve.lifecycle.loop import Loop, Output
from evolve.lifecycle.values import NO_REBUILD

COMPILER = "loopc"


def output_of(loop: Loop) -> Output:
    state, unreadable = loop.state, None
    try:
        # A lost or wrecked `loop.lock` must not hide old output.
        compiled = Artifact(loop.revision.path).manifest().is_compiled or state.compiled
    except (OSError, Refused) as error:
        compiled, unreadable = True, cause_of(error)
    if state.policy.rebuild == NO_REBUILD:
        return Output(compiled, unreadable_lock=unreadable)
    if not (compiled or state.policy.rebuild):
        return Output()
    # A source-only loop that is given a rebuild command has nothing to be behind until its next change.
    if state.unbuilt and compiled:
        return Output(True, out_of_date=True, unreadable_lock=unreadable)
    changed = () if state.output is None else changed_files(state.output, hashes_of(loop))
    return Output(True, changed=changed, unreadable_lock=unreadable)


def hashes_of(loop: Loop) -> dict[str, str]:
    return output_hashes(loop.revision.path, loop.revision.target, loop.id)


def edited_at(loop: Loop, output: Output) -> int | None:
    """When the first of the files that have drifted was changed, as far as the file system can tell."""
    edited = loop.disk.source_hash not in (None, loop.revision.spec_hash)
    times = []
    for name in (*output.changed, *[SOURCE] * edited):
        with suppress(OSError):
            times.append(os.stat(f"{loop.revision.path}/{name}").st_ctime_ns // 1_000_000)
    return min(times, default=None)


def stale_siblings(loop: Loop, source: bytes | None) -> dict[str, bytes | None]:
    """The folders beside the artifact that hold this loop on another spec, each with that spec."""
    found = {}
    for sibling in Artifact(loop.revision.path).siblings():
        try:
            theirs = sibling.read_source()
        except OSError:
            theirs = None
        if theirs != source:
            found[sibling.path] = theirs
    return found


def sibling_notice(loop_id: str, path: str) -> str:
    return (
        f"`{path}` holds `{loop_id}` for another target, and is not on the approved spec: delete it,"
        f" or copy {SOURCE} into it and run `loopc reprint` on it"
    )


def can_rebuild(loop: Loop) -> bool:
    return loop.state.policy.rebuild != NO_REBUILD and bool(
        loop.state.policy.rebuild or find_program(COMPILER)
    )
