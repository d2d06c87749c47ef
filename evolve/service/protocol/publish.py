"""Makes Loopy's side say what an intent says: its registry, its pointer, its schedule and its runs.

Each step can be repeated, so recovery uses the same ones. Each also says how it is undone.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec import to_builtins

from evolve.disk import read_file, remove_file, replace_file
from evolve.host.artifact import Artifact
from evolve.host.pointer import pointer_path, write_pointer
from evolve.host.registry import Entry, Fields
from evolve.host.run_control import move_run, retired_folder
from evolve.lifecycle import events as ev
from evolve.lifecycle.outcome import writes_source
from evolve.service.claims import loopys_claims
from evolve.service.home import Home, now
from evolve.store.claims import Claims

Undo = list[Callable[[], None]]


def update_registry(home: Home, loop_id: str, intent: ev.Intent, undo: Undo) -> bool:
    """False, with nothing written, if another tool has changed the entry since the decision."""
    if isinstance(intent, ev.Retiring):
        return True
    before: Fields | None = None

    def as_found() -> bool:
        return (before and before["specHash"]) == intent.found_registry

    def update(entry: Fields | None) -> Fields | None:
        nonlocal before
        before = entry
        return _entry(loop_id, intent, entry) if as_found() else entry

    def put_back(entry: Fields | None) -> Fields | None:
        ours = None if isinstance(intent, ev.Uninstalling) else intent.revision.spec_hash
        return before if (entry and entry["specHash"]) == ours else entry

    undo.append(partial(home.registry.edit, loop_id, put_back))
    home.registry.edit(loop_id, update)
    return as_found()


def finish(home: Home, loop_id: str, intent: ev.Intent, seq: int, undo: Undo) -> None:
    """All that comes after the registry."""
    if writes_source(intent):
        pointer = pointer_path(home.root, loop_id)
        undo.append(partial(_put_back, pointer, read_file(pointer)))
        write_pointer(pointer, intent.revision, now())
    if intent.retires:
        _retire_runs(intent, seq, undo)
    if intent.new_trigger and loopys_claims(home)[1] is None:
        home.scheduler.reschedule(loop_id)
    if writes_source(intent) and not intent.cause:
        Claims(home.root, loop_id).mark_unreported(seq)


def _retire_runs(intent: ev.Intent, seq: int, undo: Undo) -> None:
    from evolve.host.runs import RunFolders

    for folder in filter(None, map(RunFolders(intent.revision.path).folder_of, intent.retires)):
        undo.append(partial(_bring_back, retired := retired_folder(folder, seq), folder))
        move_run(folder, retired)


def _entry(loop_id: str, intent: ev.Intent, existing: Fields | None) -> Fields | None:
    revision = intent.revision
    if isinstance(intent, ev.Uninstalling):
        return None
    if existing:
        return existing | {"path": revision.path, "specHash": revision.spec_hash}
    scheduled = Artifact(revision.path).has_host_schedule()
    entry = Entry(
        loop_id, revision.path, revision.spec_hash, revision.target, now(), host_schedule_detected=scheduled
    )
    return dict(to_builtins(entry))


def _put_back(path: Path, before: bytes | None) -> None:
    if before is None:
        remove_file(path)
    elif read_file(path) != before:
        replace_file(path, before)


def _bring_back(retired: Path, folder: Path) -> None:
    if retired.exists() and not folder.exists():
        move_run(retired, folder)
