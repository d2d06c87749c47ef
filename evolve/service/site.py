"""One loop, as the record and the disk have it now."""

from msgspec import Struct

from evolve.errors import BadInput, NotFound, Refused, cause_of
from evolve.hashing import digest
from evolve.host.artifact import Artifact
from evolve.host.history import has_history
from evolve.host.registry import Entry, is_loop_id
from evolve.lifecycle.decide import Standing
from evolve.lifecycle.state import Candidate, Loop, drift
from evolve.lifecycle.values import NO_REBUILD, Found, Revision
from evolve.service.home import Home
from evolve.store import views
from evolve.store.stream import Stream
from evolve.wording import listed

ORIGINAL = "original"
"""Names the spec as first installed, which no candidate holds."""
MAX_SUGGESTIONS = 5


class Site(Struct, frozen=True):
    id: str
    loop: Loop
    revision: Revision
    """The recorded one. For a loop that Loopy registered and we have not yet touched, the registry's."""
    entry: Entry | None
    source: bytes | None
    found: Found

    @property
    def artifact(self) -> Artifact:
        return Artifact(self.revision.path)

    @property
    def standing(self) -> Standing:
        return Standing(self.id, self.revision, self.found, self.loop.policy)

    @property
    def drift(self) -> str | None:
        intent = self.loop.intent
        if intent and self.found.source_hash in (intent.found_source, intent.revision.spec_hash):
            return None
        return drift(self.revision, self.found)

    @property
    def compiled(self) -> bool:
        """Whether it has output to rebuild. A lost or wrecked `loop.lock` must not hide old output."""
        if self.loop.unbuilt or self.loop.policy.rebuild not in (None, NO_REBUILD):
            return True
        try:
            return self.artifact.is_compiled(otherwise=self.loop.compiled)
        except (OSError, Refused):
            return True

    @property
    def installed(self) -> bool:
        return is_installed(self.loop, self.entry)


def inspect(home: Home, stream: Stream, loop_id: str) -> Site:
    """Finds an uninstalled loop too, since its history stays."""
    loop = stream.loop(loop_id) if is_loop_id(loop_id) else Loop()
    entry = home.registry.entries().get(loop_id)
    revision = revision_of(loop, entry)
    if revision is None:
        raise unknown_loop(loop_id)
    return observe(loop_id, loop, revision, entry)


def is_installed(loop: Loop, entry: Entry | None) -> bool:
    return loop.installed or entry is not None


def revision_of(loop: Loop, entry: Entry | None) -> Revision | None:
    return loop.revision or (Revision(entry.path, entry.target, entry.spec_hash) if entry else None)


def observe(loop_id: str, loop: Loop, revision: Revision, entry: Entry | None) -> Site:
    try:
        source = Artifact(revision.path).read_source()
    except OSError as error:
        message = f"the source of `{loop_id}` cannot be read: {cause_of(error)}"
        raise Refused(
            "unreadable-source", message, hint="mend that file, or move it away and restore"
        ) from None
    found = Found(
        None if source is None else digest(source),
        entry.spec_hash if entry else None,
        entry.path if entry else None,
    )
    return Site(loop_id, loop, revision, entry, source, found)


def unknown_loop(loop_id: str) -> NotFound:
    hint = "see `loopyd list`, or add it with `loopyd install <artifact>`"
    return NotFound("unknown-loop", f"no loop `{loop_id[:128]}` is installed", hint=hint)


def awaits_import(home: Home, site: Site) -> bool:
    return site.loop.revision is None and has_history(home.root, site.id)


def require_imported(home: Home, site: Site) -> None:
    if awaits_import(home, site):
        message = f"`{site.id}` has history from Loopy's own operator that is not imported yet"
        raise Refused("needs-import", message, hint="run `loopyd audit import`")


def require_changeable(home: Home, site: Site) -> None:
    if not site.installed:
        raise unknown_loop(site.id)
    require_imported(home, site)
    if site.loop.interrupted:
        raise Refused(
            "interrupted",
            f"a change to `{site.id}` was interrupted and is not recovered yet",
            hint="any command that writes recovers it",
        )


def find_candidate(stream: Stream, loop_id: str, name: str) -> Candidate:
    """By its id, or by a unique prefix of its id or of its hash."""
    if name.isascii() and (exact := stream.candidate(loop_id, name)):
        return exact
    matches = (
        views.candidates_named(stream, loop_id, name, MAX_SUGGESTIONS) if name and name.isascii() else []
    )
    if len(matches) > 1:
        message = f"`{name}` is ambiguous: it matches {listed(matches)}"
        raise BadInput("ambiguous-candidate", message, hint="give more of the id")
    if matches and (only := stream.candidate(loop_id, matches[0])):
        return only
    raise NotFound(
        "unknown-candidate",
        f"`{loop_id}` has no candidate `{name[:64]}`",
        hint=f"see `loopyd evolve list {loop_id}`",
    )
