"""Which files of an artifact are the compiled loop, and their hashes.

The list is what each of Loopy's compilers writes for running. It leaves out what they write for people, the
README and the trigger templates that users fill in, and everything that a run writes.
"""

import re

from evolve.disk import read_file
from evolve.hashing import digest
from evolve.host.artifact import SOURCE, Artifact
from evolve.host.documents import MAX_BYTES

UNREADABLE = "unreadable"

_STANDALONE = ("loop.mjs", "runtime.bundle.mjs", "package.json", "SKILL.md")
_SKILL = ("SKILL.md", "reference/loopspec.json", "loop.lock", "scripts/run-standalone.mjs")
_FILES = {
    "standalone": _STANDALONE,
    "babysitter": ("process.mjs", "package.json", "babysitter.json"),
    "claude-code": ("{id}.loop.md",),
    "claude-native": tuple(f".claude/skills/{{slug}}/{name}" for name in _SKILL),
    "n8n": ("{id}.n8n.json",),
}


def runner_of(artifact: Artifact, target: str) -> Artifact | None:
    """The `standalone` sibling, for a target that has no program of its own and is run by that one's."""
    siblings = artifact.siblings() if target in ("babysitter", "claude-code", "claude-native") else ()
    return next((each for each in siblings if each.path.endswith("/standalone")), None)


def output_hashes(artifact: str, target: str, loop_id: str) -> dict[str, str]:
    """By name within the artifact. A file that is not there has none."""
    hashes, patterns = {}, ["loop.lock", *_FILES.get(target, _STANDALONE)]
    # A skill runs whatever is in that folder, whichever loop it claims to be.
    if target == "claude-native" or runner_of(Artifact(artifact), target):
        patterns += [f"../standalone/{name}" for name in (*_STANDALONE, SOURCE)]
    for pattern in patterns:
        name = pattern.format(id=loop_id, slug=_slug(loop_id) if "{slug}" in pattern else "")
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
