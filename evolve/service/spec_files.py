"""A spec file that someone hands in: its limit, and the places in it."""

from evolve.comparator.evidence import Finding
from evolve.errors import BadInput
from evolve.spec.limits import MAX_SPEC_BYTES
from evolve.spec.problems import Problem


def require_within_limit(source: bytes) -> None:
    if len(source) > MAX_SPEC_BYTES:
        message = f"the spec is too large: the limit is {MAX_SPEC_BYTES:,} bytes (1 MiB)"
        raise BadInput("too-large", message, hint="move long text to files that the loop reads")


def located(file: str, note: Finding | Problem) -> str:
    """One line in the form that editors follow."""
    place = ":".join(str(part) for part in (file, note.line, note.line and note.column) if part)
    return ": ".join(filter(None, (place, note.path, note.message))) + (
        f" ({note.help})" if note.help else ""
    )
