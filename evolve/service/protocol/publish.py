"""Makes Loopy's registry and rollback pointer say what an intent says. Needs the registry lock."""

from evolve.host.artifact import Artifact
from evolve.host.pointer import pointer_path, write_pointer
from evolve.host.registry import Entry
from evolve.lifecycle import events as ev
from evolve.lifecycle.outcome import writes_source
from evolve.service.home import Home, now


def registry_is_as_found(home: Home, loop_id: str, intent: ev.Intent) -> bool:
    entry = home.registry.entries().get(loop_id)
    return (entry.spec_hash if entry else None) == intent.found_registry


def update_registry(home: Home, loop_id: str, intent: ev.Intent) -> None:
    if isinstance(intent, ev.Uninstalling):
        home.registry.remove(loop_id)
        return
    revision = intent.revision
    scheduled = Artifact(revision.path).has_host_schedule()
    home.registry.put(
        Entry(
            loop_id,
            revision.path,
            revision.spec_hash,
            revision.target,
            now(),
            host_schedule_detected=scheduled,
        )
    )


def update_pointer(home: Home, loop_id: str, intent: ev.Intent) -> None:
    if writes_source(intent):
        write_pointer(pointer_path(home.root, loop_id), intent.revision, now())
