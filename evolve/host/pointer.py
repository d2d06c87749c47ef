"""`active.json`, the rollback pointer. It is for Loopy and for scripts; we go by the stream."""

from pathlib import Path

from evolve.disk import make_folder
from evolve.host import documents
from evolve.lifecycle.values import Revision


def pointer_path(root: Path, loop: str) -> Path:
    return root / "revisions" / loop / "active.json"


def require_readable(path: Path) -> None:
    documents.load_for_edit(path)


def write_pointer(path: Path, revision: Revision, at: int) -> None:
    ours = {
        "candidateId": revision.active,
        "specHash": revision.spec_hash,
        "previousCandidateId": revision.previous,
        "updatedAt": at,
    }
    document = documents.load_for_edit(path) | ours
    make_folder(path.parent)
    documents.save(
        path, {key: value for key, value in document.items() if key not in ours or value is not None}
    )
