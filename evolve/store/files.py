"""The files that events name by hash. Names here are relative to the state root."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from evolve.comparator.evidence import SCHEMA_VERSION, Evidence
from evolve.disk import make_folder, read_file, remove_file, write_file
from evolve.errors import Refused, cause_of
from evolve.hashing import digest
from evolve.lifecycle import events as ev
from evolve.store.flushing import flush
from evolve.versions import refuse_newer

if TYPE_CHECKING:
    from concurrent.futures import Executor

BASE, CANDIDATE, EVIDENCE = "base.yaml", "candidate.yaml", "evidence.json"
NOTE = "unnamed.json"
MAX_FILE_BYTES = 64 << 20

Stamp = tuple[int, int, int]
"""A file's time of change, inode and size. No write leaves all three alike."""
MISSING: Stamp = (0, 0, 0)


class Unnamed(msgspec.Struct):
    """Files that wait for event `seq` to name them."""

    seq: int
    files: tuple[str, ...]


def candidate_file(loop: str, candidate: str, name: str) -> str:
    return f"revisions/{loop}/{candidate}/{name}"


def kept_file(loop: str, content_hash: str) -> str:
    """For bytes that belong to no candidate: an installed spec, a hand edit, an owner's fixture."""
    return f"kept/{loop}/{content_hash}"


def proposal_files(loop: str, candidate: str, proposal: ev.Proposed) -> dict[str, str]:
    hashes = {BASE: proposal.base_hash, CANDIDATE: proposal.spec_hash, EVIDENCE: proposal.evidence_hash}
    return {
        candidate_file(loop, candidate, name): hashes[name] for name in hashes if name not in proposal.missing
    }


def named_by(event: ev.Event) -> dict[str, str]:
    """The files that an event vouches for, with their hashes."""
    loop = event.loop or ""
    match event.fact:
        case ev.Proposed() as proposal:
            return proposal_files(loop, event.candidate or "", proposal)
        case ev.Intent(kept=str(kept)) | ev.Installed(kept=str(kept)):
            return {kept_file(loop, kept): kept}
        case ev.FixtureAdded(name=name, fixtures=fixtures):
            return {kept_file(loop, fixtures[name]): fixtures[name]}
    return {}


class Files:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.sync_threads: Executor | None = None
        """With them, a server waits for several syncs at once. A command would lose more by starting them."""
        self._note = root / NOTE

    def read(self, name: str, expected_hash: str) -> bytes:
        """Always from disk, and only if the bytes are the ones that were recorded."""
        path = f"{self.root}/{name}"
        try:
            content = read_file(path, MAX_FILE_BYTES)
        except OSError as error:
            raise _damaged(path, f"cannot be read: {cause_of(error)}") from None
        if content is None:
            raise _damaged(path, "is missing")
        if digest(content) != expected_hash:
            if name.endswith(EVIDENCE):
                refuse_newer(path, content, SCHEMA_VERSION)
            raise _damaged(path, "does not match its recorded hash")
        return content

    def read_intact(self, name: str, expected_hash: str) -> bytes | None:
        try:
            return self.read(name, expected_hash)
        except Refused:
            return None

    def stamps(self, loop: str, candidates: Sequence[str]) -> list[tuple[Stamp, ...]]:
        """Of each one's files. Walking the whole path for each would cost half as much again."""
        try:
            folder = os.open(self.root / candidate_file(loop, "", ""), os.O_RDONLY | os.O_DIRECTORY)
        except OSError:
            return [(MISSING,)] * len(candidates)
        try:
            return [
                tuple([_stamp(folder, f"{each}/{name}") for name in (BASE, CANDIDATE, EVIDENCE)])
                for each in candidates
            ]
        finally:
            os.close(folder)

    def evidence(self, loop: str, candidate: str, proposal: ev.Proposed) -> Evidence:
        name = candidate_file(loop, candidate, EVIDENCE)
        content = self.read(name, proposal.evidence_hash)
        refuse_newer(f"{self.root}/{name}", content, SCHEMA_VERSION)
        return msgspec.json.decode(content, type=Evidence)

    @contextmanager
    def adding(self, seq: int, contents: Mapping[str, bytes]) -> Iterator[None]:
        """Makes files durable for the block to name in event `seq`. If it does not, recovery drops them."""
        paths = {name: self.root / name for name in contents}
        fresh = {name: content for name, content in contents.items() if read_file(paths[name]) != content}
        if not fresh:
            yield
            return
        self._leave_note(seq, tuple(fresh))
        changed = {each for name in fresh for each in self._up_to_a_folder(name)}
        for folder in {paths[name].parent for name in fresh}:
            make_folder(folder, durable=False)
        for name, content in fresh.items():
            remove_file(paths[name])
            write_file(paths[name], content, durable=False)
        flush(self.root, changed, self.sync_threads)
        yield
        with suppress(OSError):  # The event has landed, and the next writer sees that.
            self.forget_unnamed()

    @contextmanager
    def removing(self, seq: int, names: tuple[str, ...]) -> Iterator[None]:
        """Removes files once the block has said so in event `seq`. If we die first, recovery does."""
        self._leave_note(seq, ())
        yield
        self.remove(names)
        self.forget_unnamed()

    def _leave_note(self, seq: int, names: tuple[str, ...]) -> None:
        write_file(self._note, msgspec.json.encode(Unnamed(seq, names)), durable=False)

    def unnamed(self) -> Unnamed | None:
        note = read_file(self._note)
        try:
            return None if note is None else msgspec.json.decode(note, type=Unnamed)
        except msgspec.DecodeError:  # Its writer died before writing anything else.
            return Unnamed(0, ())

    def forget_unnamed(self) -> None:
        remove_file(self._note)

    def remove(self, names: tuple[str, ...]) -> None:
        for name in names:
            remove_file(self.root / name)
        for folder in {(self.root / name).parent for name in names}:
            with suppress(OSError):  # Only an empty one goes.
                folder.rmdir()
        flush(self.root, {self._up_to_a_folder(name)[-1] for name in names})

    def _up_to_a_folder(self, name: str) -> list[str]:
        """The name, then its parents as far as the first that exists."""
        names = [name, os.path.dirname(name)]
        while names[-1] and not os.path.isdir(f"{self.root}/{names[-1]}"):
            names.append(os.path.dirname(names[-1]))
        return names


def _stamp(folder: int, name: str) -> Stamp:
    try:
        status = os.stat(name, dir_fd=folder)
    except OSError:
        return MISSING
    return status.st_ctime_ns, status.st_ino, status.st_size


def _damaged(path: str, how: str) -> Refused:
    return Refused(
        "damaged-file",
        f"`{path}` {how}",
        hint="put it back from a backup, or propose the spec again; `loopyd audit verify` checks all files",
    )
