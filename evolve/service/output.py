"""A loop's compiled output: how it stands, and how it is rebuilt."""

import os
from contextlib import suppress

from evolve.errors import Refused, cause_of
from evolve.host.artifact import SOURCE, Artifact
from evolve.host.output import changed_files, output_files, output_hashes, runner_of, signed_programs
from evolve.host.processes import find_program
from evolve.host.run_directory import Version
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
    return Output(True, changed=changed, unreadable_lock=unreadable, unproven=state.output == {})


def hashes_of(loop: Loop) -> dict[str, str]:
    return output_hashes(loop.revision.path, loop.revision.target, loop.id)


def programs_to_rewrite(loop: Loop) -> dict[str, Version]:
    return {} if is_as_built(loop) else _signed_programs(loop)


def needs_no_compiling(loop: Loop) -> bool:
    """Only Loopy's compiler is known to write nothing but the files that we hash."""
    return not loop.state.policy.rebuild and is_as_built(loop) and bool(_signed_programs(loop))


def is_as_built(loop: Loop) -> bool:
    """Whether the output is what was recorded for this very spec."""
    return loop.state.built_from == loop.revision.spec_hash and is_as_recorded(loop)


def is_as_recorded(loop: Loop) -> bool:
    recorded = loop.state.output
    return recorded is not None and not changed_files(recorded, hashes_of(loop))


def _signed_programs(loop: Loop) -> dict[str, Version]:
    return signed_programs(loop.revision.path, loop.revision.target, loop.id)


def compiler_agrees(loop: Loop, seconds: int) -> bool | None:
    """Whether Loopy's compiler makes this very output of the source. File times cannot tell, after a copy.

    None where it cannot be asked: it is not on PATH, or did not write this output.
    """
    if not ((compiler := find_program(COMPILER)) and _is_loopys(loop)):
        return None
    from evolve.host.building import compiles_to

    revision = loop.revision
    folders = {revision.path: revision.target}
    if runner := runner_of(Artifact(revision.path), revision.target):
        folders[runner.path] = "standalone"
    return all(compiles_to(compiler, path, target, loop.id, seconds) for path, target in folders.items())


def _is_loopys(loop: Loop) -> bool:
    """By the lock too, since a program that was replaced whole has lost its signature."""
    with suppress(OSError, Refused):
        if Artifact(loop.revision.path).manifest().loopspec_version:
            return bool(hashes_of(loop).keys() - {"loop.lock"})
    return bool(_signed_programs(loop))


def read_only_files(loop: Loop) -> tuple[str, ...]:
    """Loopy's compiler writes each file in place, the source too."""
    if loop.state.policy.rebuild:
        return ()
    folder = loop.revision.path
    paths = (f"{folder}/{name}" for name in (SOURCE, *output_files(folder, loop.revision.target, loop.id)))
    return tuple(path for path in paths if not os.access(path, os.W_OK) and os.path.exists(path))


def stale_runner(loop: Loop) -> str | None:
    """The sibling that runs in the artifact's place, if it is on another spec."""
    runner = runner_of(Artifact(loop.revision.path), loop.revision.target)
    return runner.path if runner and runner.path in stale_siblings(loop, loop.source) else None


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
