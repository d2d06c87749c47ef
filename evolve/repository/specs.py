"""Tells a LoopSpec, even a broken one, from the other YAML in a repository."""

import re

from msgspec import Struct

from evolve.repository.snapshots import Snapshot
from evolve.spec.reading.builder import read_tree

# For a file that does not read as one YAML document: the key starts a line, a flow mapping, or the file.
_MARKER = re.compile(rb"""(?m)^(?:[\x80-\xff]*|\{\s*)["']?loopspec["']?[ \t]*:""")


class File(Struct, frozen=True):
    path: str
    real_path: str
    """Differs from `path` for a link."""
    content: bytes
    is_spec: bool
    loop_id: str | None
    """None if it is no spec, or too broken to say."""

    @property
    def text(self) -> bytes:
        """Git may change line ends on the way in and out, so they are no difference."""
        return self.content.replace(b"\r\n", b"\n")


def is_yaml(path: str) -> bool:
    return path.lower().endswith((".yaml", ".yml"))


def read(snapshot: Snapshot, path: str) -> File | None:
    real_path = snapshot.resolve(path)
    return None if real_path is None else identified(path, real_path, snapshot.read(real_path))


def identified(path: str, real_path: str, content: bytes) -> File:
    """A spec has the key `loopspec` at its top level."""
    # So that a spec which was saved as UTF-16 is refused, and not passed over.
    visible = content.replace(b"\0", b"")
    # Parsing is slow, and only an escape can spell the key without its letters.
    if b"loopspec" not in visible and not re.search(rb"\\[xuU\r\n]", visible):
        return File(path, real_path, content, False, None)
    top = read_tree(content)[0].value
    if not isinstance(top, dict):
        return File(path, real_path, content, _MARKER.search(visible) is not None, None)
    loop_id = top.get("id") if "loopspec" in top else None
    return File(path, real_path, content, "loopspec" in top, (isinstance(loop_id, str) and loop_id) or None)
