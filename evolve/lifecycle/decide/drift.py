"""What a hand edit rules out, and the ways on."""

from evolve.errors import Refused
from evolve.lifecycle.loop import Loop


def require_no_drift(loop: Loop) -> None:
    if how := loop.drift:
        raise Refused("drifted", f"`{loop.id}` has drifted: {how}", hint=ways_out_of_drift(loop))


def ways_out_of_drift(loop: Loop) -> str:
    restore_it = f"put the recorded revision back with `loopyd evolve restore {loop.id} --reason …`"
    if loop.disk.source_hash is None:
        return f"{restore_it}; if the artifact moved, `loopyd uninstall {loop.id}` and install it again"
    if loop.disk.source_hash == loop.revision.spec_hash:
        return restore_it
    return f"review the edit with `loopyd evolve adopt {loop.id}`, or {restore_it}"
