"""`inputs.json`, from which a compiled loop takes its inputs."""

import os
from contextlib import suppress

import msgspec

from evolve.disk import read_file
from evolve.hashing import digest
from evolve.host.artifact import Artifact
from evolve.host.documents import MAX_BYTES
from evolve.host.output import runner_of

INPUTS = "inputs.json"


def input_names(folder: str) -> frozenset[str]:
    """Loopy takes no inputs from a file that is missing, is not JSON, or has a byte order mark."""
    with suppress(OSError, ValueError, RecursionError):
        content = _read(folder) or b"{}"
        return frozenset(msgspec.json.decode(content, type=dict[str, msgspec.Raw]))
    return frozenset()


def inputs_hash(artifact: str, target: str) -> str | None:
    content = _read(inputs_folder(artifact, target))
    return None if content is None else digest(content)


def inputs_folder(artifact: str, target: str) -> str:
    """The one that runs. Babysitter can also run the artifact itself, on inputs of its own."""
    runner = runner_of(Artifact(artifact), target)
    if runner is None or (target == "babysitter" and os.path.exists(f"{artifact}/{INPUTS}")):
        return artifact
    return runner.path


def _read(folder: str) -> bytes | None:
    return read_file(f"{folder}/{INPUTS}", MAX_BYTES)
