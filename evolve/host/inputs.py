"""`inputs.json`, from which a compiled loop takes its inputs."""

from contextlib import suppress

import msgspec

from evolve.disk import read_file
from evolve.host.documents import MAX_BYTES


def input_names(artifact: str) -> frozenset[str]:
    """Loopy takes no inputs from a file that is missing, is not JSON, or has a byte order mark."""
    with suppress(OSError, ValueError, RecursionError):
        content = read_file(f"{artifact}/inputs.json", MAX_BYTES) or b"{}"
        return frozenset(msgspec.json.decode(content, type=dict[str, msgspec.Raw]))
    return frozenset()
