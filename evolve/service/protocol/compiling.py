"""The command of a rebuild: what it is, which siblings go with it, and whether it did its job."""

import os
import shlex
from contextlib import ExitStack, suppress

from evolve.errors import Refused
from evolve.hashing import digest
from evolve.host.artifact import Artifact
from evolve.host.building import run_build
from evolve.host.output import VENDORED_RUNTIME
from evolve.host.processes import find_program
from evolve.host.run_directory import Version, version
from evolve.host.templates import Templates
from evolve.lifecycle.loop import Loop
from evolve.service.copies import stored_copy
from evolve.service.home import Home
from evolve.service.output import COMPILER, compiler_agrees, programs_to_rewrite, stale_runner, stale_siblings
from evolve.service.runs import CACHE
from evolve.store.claims import Claims
from evolve.wording import listed


def compile_output(home: Home, loop: Loop, claim: int) -> None:
    """Raises unless the output is now that of the recorded revision."""
    path = loop.revision.path
    siblings = followers(home, loop)
    command, programs = rebuild_command(loop, siblings), programs_to_rewrite(loop)
    _bring_along(home, loop, siblings)
    folders = [path, *(each.path for each in Artifact(path).siblings())]
    templates = _templates(home, loop, folders)
    with ExitStack() as stack:
        for folder in folders:
            stack.enter_context(templates.keeping_edits(folder, home.tell))
        claim_file = Claims(home.root, loop.id).file
        run_build(command, path, loop.state.policy.rebuild_timeout, claim, claim_file)
    _require_built(loop, programs)


def _templates(home: Home, loop: Loop, folders: list[str]) -> Templates:
    """If there are some that we did not see written, the compiler shows which are still its own."""
    templates = Templates(home.root / CACHE / "templates")
    if any(map(templates.unknown, folders)) and (compiler := find_program(COMPILER)):
        with home.database.reading() as stream:
            source = stored_copy(home, stream, loop.id, loop.state.built_from or loop.revision.spec_hash)
        if source:
            templates.learn(compiler, source, loop.state.policy.rebuild_timeout)
    return templates


def _require_built(loop: Loop, programs: dict[str, Version]) -> None:
    """After a command that exited 0. `programs` are as they were before it."""
    revision = loop.revision
    if digest(Artifact(revision.path).read_source() or b"") != revision.spec_hash:
        raise Refused("drifted", "the source changed while the command ran")
    if runner := stale_runner(loop):
        raise Refused("stale-sibling", f"`{runner}` is what runs, and the command left it on another spec")
    left = [name for name, before in programs.items() if version(f"{revision.path}/{name}") == before]
    # A command may write only the files that differ.
    if left and not compiler_agrees(loop, loop.state.policy.rebuild_timeout):
        message = f"the command did not rewrite {listed(left)}, as `{COMPILER} reprint .` would"
        raise Refused("not-rewritten", message)


def rebuild_command(loop: Loop, siblings: list[Artifact]) -> str:
    if loop.state.policy.rebuild:
        return loop.state.policy.rebuild
    revision, locked_target = loop.revision, None
    reprint = [find_program(COMPILER) or COMPILER, "reprint"]
    with suppress(OSError, Refused):
        locked_target = Artifact(revision.path).manifest().target
    # The compiler takes the target from `loop.lock`, which may be what drifted.
    own = [
        *reprint,
        revision.path,
        *(["--target", revision.target] if locked_target != revision.target else []),
    ]
    commands = [own, *([*reprint, each.path] for each in siblings)]
    runtime = f"{revision.path}/{VENDORED_RUNTIME}"
    if VENDORED_RUNTIME in (loop.state.output or ()) and not os.path.exists(runtime):
        commands.insert(0, ["touch", runtime])  # With the lock gone too, only this tells it to bundle one.
    return " && ".join(map(shlex.join, commands))


def followers(home: Home, loop: Loop) -> list[Artifact]:
    """The siblings that Loopy's compiler is to rebuild with the loop.

    One whose source we hold no copy of is someone else's work, and is left alone, unless it is what runs.
    """
    if loop.state.policy.rebuild:
        return []
    registered = {entry.path for entry in home.registry.entries().values()}
    runner, stale = stale_runner(loop), stale_siblings(loop, loop.source)
    foreign = {path for path in stale if path != runner and not _is_stored(home, loop, stale[path])}
    return [each for each in Artifact(loop.revision.path).siblings() if each.path not in registered | foreign]


def _bring_along(home: Home, loop: Loop, siblings: list[Artifact]) -> None:
    stale = stale_siblings(loop, loop.source)
    for sibling in (each for each in siblings if each.path in stale):
        if not _is_stored(home, loop, stale[sibling.path]):
            sibling.keep_source(stale[sibling.path])
        sibling.write_source(loop.source)


def _is_stored(home: Home, loop: Loop, source: bytes | None) -> bool:
    with home.database.reading() as stream:
        return source is not None and stored_copy(home, stream, loop.id, digest(source)) is not None
