"""Which files of an artifact are the compiled loop, and their hashes.

The list is what each of Loopy's compilers writes for running. It leaves out what they write for people, the
README and the trigger templates that users fill in, and everything that a run writes.
"""

import re
from contextlib import suppress

from evolve.disk import read_file
from evolve.hashing import digest
from evolve.host.artifact import SOURCE, Artifact
from evolve.host.documents import MAX_BYTES
from evolve.host.run_directory import Version, version

UNREADABLE = "unreadable"
VENDORED_RUNTIME = "runtime.bundle.mjs"

_SIGNATURE = rb"(?i)monkey.d.loopy"
_STANDALONE = ("loop.mjs", VENDORED_RUNTIME, "package.json", "SKILL.md")
_SKILL = ("SKILL.md", "reference/loopspec.json", "loop.lock", "scripts/run-standalone.mjs")
_FILES = {
    "standalone": _STANDALONE,
    "babysitter": ("process.mjs", "package.json", "babysitter.json"),
    "claude-code": ("{id}.loop.md",),
    "claude-native": tuple(f".claude/skills/{{slug}}/{name}" for name in _SKILL),
    "n8n": ("{id}.n8n.json",),
}
"""By target, with its program first."""


def runner_of(artifact: Artifact, target: str) -> Artifact | None:
    """The `standalone` sibling, for a target that has no program of its own and is run by that one's."""
    siblings = artifact.siblings() if target in ("babysitter", "claude-code", "claude-native") else ()
    return next((each for each in siblings if each.path.endswith("/standalone")), None)


def output_files(artifact: str, target: str, loop_id: str) -> list[str]:
    """By name within the artifact, whether they are there or not."""
    names = ["loop.lock", *_own_files(target, loop_id)]
    # A skill runs whatever is in that folder, whichever loop it claims to be.
    if target == "claude-native" or runner_of(Artifact(artifact), target):
        names += [f"../standalone/{name}" for name in (*_STANDALONE, SOURCE)]
    return names


def _own_files(target: str, loop_id: str) -> list[str]:
    patterns = _FILES.get(target, _STANDALONE)
    return [each.format(id=loop_id, slug=_slug(loop_id) if "{slug}" in each else "") for each in patterns]


def program_text(artifact: str, target: str, loop_id: str) -> dict[str, bytes]:
    """What two compilations of one source share. npm edits `package.json`, and a bundle's comments name
    the folder that the compiler ran in.
    """
    names = (name for name in _own_files(target, loop_id) if name != "package.json")
    texts = {name: read_file(f"{artifact}/{name}", MAX_BYTES) or b"" for name in names}
    return texts | {VENDORED_RUNTIME: re.sub(rb"(?m)^// [ -~]*$", b"", texts.get(VENDORED_RUNTIME, b""))}


def signed_programs(artifact: str, target: str, loop_id: str) -> dict[str, Version]:
    """The programs that Loopy's compiler has signed. They hold the spec, so a rebuild must rewrite them."""
    found, programs = {}, (_own_files(target, loop_id)[0], f"../standalone/{_STANDALONE[0]}")
    for name in (name for name in output_files(artifact, target, loop_id) if name in programs):
        with suppress(OSError):
            if re.search(_SIGNATURE, read_file(path := f"{artifact}/{name}", MAX_BYTES) or b""):
                found[name] = version(path)
    return found


def output_hashes(artifact: str, target: str, loop_id: str) -> dict[str, str]:
    """By name within the artifact. A file that is not there has none."""
    hashes = {}
    for name in output_files(artifact, target, loop_id):
        try:
            if (content := read_file(f"{artifact}/{name}", MAX_BYTES)) is not None:
                hashes[name] = digest(content)
        except OSError:
            hashes[name] = UNREADABLE
    return hashes


def changed_files(recorded: dict[str, str], found: dict[str, str]) -> tuple[str, ...]:
    """A file that cannot be read never counts as unchanged."""
    names = sorted({*recorded, *found})
    return tuple(name for name in names if found.get(name) != recorded.get(name) or found[name] == UNREADABLE)


def _slug(loop_id: str) -> str:
    """The name that the `claude-native` compiler gives a loop's skill."""
    return "-".join(re.findall(r"[a-z0-9_]+", loop_id.lower())) or "loopy-loop"
