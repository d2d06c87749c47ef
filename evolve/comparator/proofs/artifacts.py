"""The files that one artifact contract lets out and another did not."""

from collections.abc import Iterator

from msgspec import Struct

from evolve.analysis.conditions.allowance import Exhausted
from evolve.comparator.globs import GlobSet, PathSearch
from evolve.spec.model import Artifacts


class Widening(Struct, frozen=True):
    """A new include that matches more, or an exclude that is no longer covered."""

    key: str
    index: int
    """Of an include in the candidate, and of an exclude in the base."""
    glob: str
    file: str | None = None
    """None if the search could not tell."""
    visible: bool = False
    """The candidate includes that file and does not exclude it."""


def widenings(before: Artifacts | None, after: Artifacts, search: PathSearch) -> Iterator[Widening]:
    included, excluded = (before.include, before.exclude) if before else ((), ())
    include, exclude = GlobSet(after.include), GlobSet(after.exclude)
    known, known_or_hidden = GlobSet(included), GlobSet((*included, *after.exclude))

    def examined(
        key: str, index: int, glob: str, outside: GlobSet, hiding: GlobSet, showing: GlobSet | None
    ) -> Iterator[Widening]:
        file = None
        try:
            if (file := search.find(glob, outside)) is None:
                return
            visible = search.find(glob, hiding, showing)
        except Exhausted:
            visible = None
        yield Widening(key, index, glob, visible or file, visible is not None)

    for index, glob in enumerate(after.include):
        yield from examined("include", index, glob, known, known_or_hidden, None)
    for index, glob in enumerate(excluded):
        yield from examined("exclude", index, glob, exclude, exclude, include)
