"""`inputs.json`, from which a compiled loop takes its inputs."""

from contextlib import suppress

import msgspec

from evolve.disk import read_file
from evolve.hashing import digest
from evolve.host.documents import MAX_BYTES


def input_names(artifact: str) -> frozenset[str]:
    """Loopy takes no inputs from a file that is missing, is not JSON, or has a byte order mark."""
    with suppress(OSError, ValueError, RecursionError):
        content = _read(artifact) or b"{}"
        return frozenset(msgspec.json.decode(content, type=dict[str, msgspec.Raw]))
    return frozenset()


def inputs_hash(artifact: str) -> str | None:
    content = _read(artifact)
    return None if content is None else digest(content)


def _read(artifact: str) -> bytes | None:
    return read_file(f"{artifact}/inputs.json", MAX_BYTES)
