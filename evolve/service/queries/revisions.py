"""The bytes that a revision's name stands for, and the place where a loop's revisions run."""

import re
from contextlib import suppress

from evolve.comparator.deployment import Deployment
from evolve.errors import BadInput, Refused
from evolve.hashing import short
from evolve.host.artifact import Artifact
from evolve.host.inputs import input_names, inputs_folder
from evolve.lifecycle import events as ev
from evolve.lifecycle.decide.candidates import no_copy
from evolve.lifecycle.loop import Loop
from evolve.lifecycle.values import ORIGINAL
from evolve.service.copies import candidate_bytes, recorded_bytes, stored_copy
from evolve.service.home import Home
from evolve.service.inspection import MAX_SUGGESTIONS, find_candidate
from evolve.service.output import output_of
from evolve.store import views
from evolve.store.stream import Stream
from evolve.wording import listed

INSTALLED = "installed"
"""Names the recorded revision, whatever a hand edit has left on disk."""


def revision_bytes(home: Home, stream: Stream, loop: Loop, name: str) -> bytes:
    """`installed`, `original`, a candidate, or the hash of any of them."""
    spec_hash = hash_of(stream, loop, name)
    if spec_hash is None:
        return candidate_bytes(home, loop.id, find_candidate(stream, loop.id, name))
    is_installed = spec_hash == loop.revision.spec_hash
    content = (
        recorded_bytes(home, stream, loop) if is_installed else stored_copy(home, stream, loop.id, spec_hash)
    )
    if content is None:
        raise no_copy(spec_hash)
    return content


def deployment_of(loop: Loop) -> Deployment:
    folder = inputs_folder(loop.revision.path, loop.revision.target)
    return Deployment(
        loop_id=loop.id,
        target=_target(loop),
        inputs=input_names(folder),
        inputs_in_sibling=folder != loop.revision.path,
        scheduled_by_loopy=loop.scheduled_by_loopy,
    )


def _target(loop: Loop) -> str | None:
    """An artifact that holds only a source is compiled for nothing, whatever the registry says."""
    with suppress(OSError, Refused):
        manifest = Artifact(loop.revision.path).manifest()
        if not (manifest.is_compiled or loop.state.compiled):
            return None
        # The default rebuild keeps to the recorded target. Only the owner's own build can move it.
        if loop.state.policy.rebuild and "loop.lock" not in output_of(loop).changed:
            return manifest.target or loop.revision.target
    return loop.revision.target


def hash_of(stream: Stream, loop: Loop, name: str) -> str | None:
    """For `installed`, `original`, or the start of a hash. None for any other name."""
    recorded = loop.revision.spec_hash
    if name in (INSTALLED, recorded):
        return recorded
    if name == ORIGINAL:
        facts = (event.fact for event in stream.history(loop.id, (ev.Installed,)))
        revisions = [fact.revision for fact in facts if isinstance(fact, ev.Installed)]
        return next((each.spec_hash for each in reversed(revisions) if each.active is None), recorded)
    if not re.fullmatch(r"[0-9a-fA-F]+", name):
        return None
    hashes = set(views.hashes_named(stream, loop.id, name.lower(), MAX_SUGGESTIONS))
    hashes |= {recorded} if recorded.startswith(name.lower()) else set()
    if len(hashes) > 1:
        message = f"`{name}` is ambiguous: it matches {listed(map(short, sorted(hashes)))}"
        raise BadInput("ambiguous-candidate", message, hint="give more of the hash")
    return next(iter(hashes), None)
