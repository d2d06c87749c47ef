"""What a hand edit rules out, and the ways on."""

from evolve.errors import Refused
from evolve.lifecycle.loop import Loop

MISSING = "missing"
"""Stands for the hash of a source that is not there."""


def require_as_seen(loop: Loop, expected: str | None) -> None:
    """`expected` is the hash of the edit that the caller looked at, or a prefix of it."""
    if expected is not None and not (
        expected and (loop.disk.source_hash or MISSING).startswith(expected.lower())
    ):
        raise Refused(
            "moved-on",
            f"the source of `{loop.id}` is no longer the one that was seen",
            hint="look at the edit again first",
        )


def require_readable_source(loop: Loop) -> None:
    if cause := loop.disk.unreadable:
        message = f"the source of `{loop.id}` cannot be read: {cause}"
        raise Refused("unreadable-source", message, hint="mend that file, or move it away and restore")


def require_no_drift(loop: Loop) -> None:
    require_readable_source(loop)
    if how := loop.drift:
        raise Refused("drifted", f"`{loop.id}` has drifted: {how}", hint=ways_out_of_drift(loop))


def ways_out_of_drift(loop: Loop) -> str:
    restore_it = f"put the recorded revision back with `loopyd evolve restore {loop.id} --reason …`"
    if loop.disk.source_hash is None:
        moved = f"if the artifact moved, `loopyd uninstall {loop.id}` and install it again"
        return f"{moved}; if not, see that its folder is there, and {restore_it}"
    if loop.disk.source_hash == loop.revision.spec_hash:
        return restore_it
    return f"review the edit with `loopyd evolve adopt {loop.id}`, or {restore_it}"
