"""Which spec of the base became which spec of the work. A loop is its id, wherever its file lies."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence

from msgspec import Struct

from evolve.repository.specs import File


class Match(Struct, frozen=True):
    """A new loop has no `old`, and a deleted one no `new`."""

    old: File | None
    new: File | None
    rivals: tuple[str, ...] = ()
    """Other files with the same id, when it cannot be told which of them is the loop."""

    @property
    def file(self) -> File:
        file = self.new or self.old
        assert file
        return file

    @property
    def loop_id(self) -> str | None:
        return (self.old and self.old.loop_id) or self.file.loop_id


Unchanged = Callable[[set[str]], Iterable[File]]
"""Finds the specs with these ids among the files that did not change."""


def match(before: Sequence[File], after: Sequence[File], unchanged: Unchanged) -> list[Match]:
    """`before` and `after` are the two sides of the files that changed, specs or not."""
    old = {file.path: file for file in before if file.is_spec}
    new = {file.path: file for file in after if file.is_spec}
    was, now = _by_id(list(old.values())), _by_id(list(new.values()))

    matches = [
        *_paired(old, new, lambda file: (file.path, file.loop_id)),
        *_paired(old, new, lambda file: (file.loop_id, file.text)),
    ]
    unsettled = _by_id(list(old.values()))
    for moved in _paired(old, new, lambda file: file.loop_id):
        # Moved and edited at once: if the id had several texts, this pairing is only a guess.
        guessed = len({file.text for file in unsettled[moved.loop_id]}) > 1
        rivals = tuple(file.path for file in unsettled[moved.loop_id] if guessed and file is not moved.old)
        matches.append(Match(moved.old, moved.new, rivals))

    for file in unchanged({file.loop_id for file in (*old.values(), *new.values()) if file.loop_id}):
        was[file.loop_id].append(file)
        now[file.loop_id].append(file)
    for file in after:
        # One side names no loop, so it is the same one: broken, mended, or no longer a spec.
        if (former := old.get(file.path)) and (file.path in new or not file.is_spec):
            names_a_rival = len(now[file.loop_id]) > 1
            if not file.loop_id or not (former.loop_id or names_a_rival):
                matches.append(Match(old.pop(file.path), new.pop(file.path, file)))
    matches += (_added(file, was[file.loop_id], now[file.loop_id]) for file in new.values())
    matches += (
        Match(file, None)
        for file in old.values()
        if not any(copy.text == file.text for copy in now[file.loop_id])
    )
    return [each for each in matches if each.rivals or not _same(each)]


def _paired(old: dict[str, File], new: dict[str, File], key: Callable[[File], Hashable]) -> Iterator[Match]:
    """Takes the files with equal keys out of both sides. None is no key."""
    waiting = defaultdict(list)
    for file in reversed(old.values()):
        waiting[key(file)].append(file)
    for file in list(new.values()):
        if key(file) is not None and (partners := waiting[key(file)]):
            yield Match(old.pop(partners.pop().path), new.pop(file.path))


def _added(file: File, was: list[File], now: list[File]) -> Match:
    """A second file for an id is compared with the first, or a copy could loosen a loop as a new one."""
    rivals = dict.fromkeys(other.real_path for other in now if other.real_path != file.real_path)
    return Match(was[0] if was else None, file, tuple(rivals))


def _by_id(files: list[File]) -> defaultdict[str | None, list[File]]:
    grouped = defaultdict[str | None, list[File]](list)
    for file in files:
        if file.loop_id:
            grouped[file.loop_id].append(file)
    return grouped


def _same(each: Match) -> bool:
    return each.old is not None and each.new is not None and each.old.text == each.new.text
