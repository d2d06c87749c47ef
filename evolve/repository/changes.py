"""The way in: a ref and some paths to the loops that differ from the merge base."""

import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import partial

from evolve.errors import NotFound
from evolve.repository import snapshots, specs
from evolve.repository.git import Repository
from evolve.repository.matching import Match, match
from evolve.repository.snapshots import Snapshot
from evolve.repository.specs import File


def changed_loops(ref: str, paths: Sequence[str], *, staged: bool) -> tuple[str | None, list[Match]]:
    """Also returns the merge base. Paths only choose what is reported: a loop may move in or out of them."""
    repository = Repository()
    commit = repository.merge_base(ref)
    with repository.blobs() as read_blob:
        base = snapshots.of_commit(repository, commit, read_blob)
        work = snapshots.of_work(repository, read_blob, staged=staged)
        listed = base.entries.keys() | work.entries.keys()
        chosen = {name for path in paths for name in _spellings(repository.top, path, listed)}
        candidates = sorted(path for path in listed if specs.is_yaml(path) or path in chosen)
        unchanged = {path: None for path in candidates if _is_unchanged(base, work, path)}
        changed = [path for path in candidates if path not in unchanged]
        matches = match(_read(base, changed), _read(work, changed), partial(_with_ids, work, unchanged))
    return commit, _distinct(each for each in matches if not paths or _touches(each, chosen))


def _spellings(top: str, path: str, listed: Collection[str]) -> set[str]:
    """From the top of the repository: the path itself and, if it is a link, where it leads."""
    folder, name = os.path.split(os.path.abspath(path))
    places = (os.path.join(os.path.realpath(folder), name), os.path.realpath(path))
    names = {os.path.relpath(place, top) for place in places}
    if path and ("." in names or any(_is_within(each, names) for each in listed)):
        return names
    raise NotFound(
        "unknown-path",
        f"`{path}` holds no file of this repository, now or at the base",
        hint="name a file or a folder that git does not ignore, or none to check every loop",
    )


def _is_within(path: str, names: Collection[str]) -> bool:
    while path and path not in names:
        path = path.rpartition("/")[0]
    return bool(path) or "." in names


def _touches(each: Match, chosen: Collection[str]) -> bool:
    paths = [path for file in (each.old, each.new) if file for path in (file.path, file.real_path)]
    return any(_is_within(path, chosen) for path in (*paths, *each.rivals))


def _is_unchanged(base: Snapshot, work: Snapshot, path: str) -> bool:
    old, new = base.resolve(path), work.resolve(path)
    if old is None or new is None:
        return old == new
    return base.entries[old].object_id == work.entries[new].object_id


def _read(snapshot: Snapshot, paths: Iterable[str]) -> list[File]:
    return [file for path in paths if (file := specs.read(snapshot, path))]


def _with_ids(snapshot: Snapshot, paths: Iterable[str], ids: set[str]) -> Iterator[File]:
    """Parses only the files that hold one of the ids as text."""
    spelled = [each.encode() for each in ids]
    for path in paths if ids else ():
        if real_path := snapshot.resolve(path):
            content = snapshot.read(real_path)
            if b"loopspec" in content and any(each in content for each in spelled):
                file = specs.identified(path, real_path, content)
                yield from [file] if file.loop_id in ids else []


def _distinct(matches: Iterable[Match]) -> list[Match]:
    """Links to a spec, and copies that changed with it, are reported once."""
    found: dict[object, Match] = {}
    for each in sorted(matches, key=lambda each: (each.file.path != each.file.real_path, each.file.path)):
        texts = (each.old and each.old.text, each.new and each.new.text)
        found.setdefault((each.loop_id or each.file.real_path, texts, bool(each.rivals)), each)
    return sorted(found.values(), key=lambda each: (each.loop_id or "", each.file.path))
