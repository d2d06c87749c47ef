"""What a gate has against a change, before it is located in the files and cut to size."""

from msgspec import Struct

from evolve.comparator.evidence import Movement
from evolve.spec.paths import Path

ANY_GATE = "*"


class Objection(Struct, frozen=True):
    """It names each edit at or above its paths. Something that only one spec has gives None for the other."""

    path: Path | None
    base_path: Path | None
    message: str = ""
    """Without one, it reads `before → after`."""
    before: str | None = None
    after: str | None = None
    witness: str | None = None
    help: str | None = None
    movement: Movement | None = None
    also: tuple[Path, ...] = ()
    """Other places in the candidate whose edits it names."""
    defers_to: str | None = None
    """A gate's id, or ANY_GATE. Where that gate names the same edits, this raises no second one."""
    label: str | None = None
    """Shown in place of the path."""


def moved_setting(
    path: Path,
    before: float | str | None,
    after: float | str | None,
    shown: tuple[str, str] | None = None,
    help: str | None = None,
) -> Objection:
    """A ceiling or a rank that moved."""
    old, new = shown or (_amount(before), _amount(after))
    movement = Movement(".".join(map(str, path)), before, after)
    return Objection(path, path, before=old, after=new, movement=movement, help=help)


def _amount(value: float | str | None) -> str:
    return "no limit" if value is None else value if isinstance(value, str) else f"{value:,}"
