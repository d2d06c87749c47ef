"""`active.json`, the rollback pointer. It is for Loopy and for scripts; we go by the stream."""

from pathlib import Path
from typing import Any

from evolve.disk import make_folder, read_file, replace_file
from evolve.errors import Refused
from evolve.host import documents
from evolve.lifecycle.values import Revision


def pointer_path(root: Path, loop: str) -> Path:
    return root / "revisions" / loop / "active.json"


def read_pointer(path: Path) -> dict[str, Any]:
    """A wrecked one reads as blank, since all that it said is in the stream. A newer one is refused."""
    try:
        return documents.for_edit(path, read_file(path, documents.MAX_BYTES))
    except Refused as error:
        if error.code != documents.UNREADABLE:
            raise
    return documents.for_edit(path, None)


def write_pointer(path: Path, revision: Revision, at: int) -> None:
    ours = {
        "candidateId": revision.active,
        "specHash": revision.spec_hash,
        "previousCandidateId": revision.previous,
        "updatedAt": at,
    }
    document = read_pointer(path) | ours
    make_folder(path.parent)
    stated = {key: value for key, value in document.items() if key not in ours or value is not None}
    replace_file(path, documents.encode(stated))
