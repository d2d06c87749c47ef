"""What has to run before a command or a request."""

from collections.abc import Iterator

from evolve.comparator.evidence import Finding
from evolve.comparator.gates.gate import Gate, comparing
from evolve.comparator.gates.reasons import (
    drifted,
    first_followers,
    other_cases,
    other_reduces,
    overtaken,
    unproved,
)
from evolve.comparator.normal.operations import Operation
from evolve.comparator.pair import Pair
from evolve.comparator.proofs.origins import Cause
from evolve.comparator.proofs.reads import Reads, shared_reads

_COMMANDS = ("shell", "http")


def _preconditions(pair: Pair) -> Iterator[Finding]:
    followers = first_followers(pair, _COMMANDS)
    for old in pair.base.outline.operations:
        if old.kind not in (*_COMMANDS, "wait") or (follower := followers.get(old)) is None:
            continue
        if (new := pair.matching.successor.get(old)) is None:
            before = old.effect_text or f"until {old.subject_text}"
            yield pair.finding(None, old.path, f"is gone, and came before {follower.name}", before=before)
            continue
        yield from overtaken(pair, old, new, follower)
        if old.kind == "wait":
            yield from other_cases(pair, old, new, pair.drift.causes, wider=False)
            yield from _shorter_wait(pair, old, new)
        else:
            yield from other_cases(pair, old, new, lambda places: _other_inits(pair, places), wider=False)


def _other_inits(pair: Pair, places: list[Reads]) -> list[Cause]:
    """An `init` is as much a part of a `when` as a default is. `effect-expansion` reports other writers."""
    return [cause for cause in pair.drift.causes(places) if cause.path and cause.path[0] == "state"]


def _shorter_wait(pair: Pair, old: Operation, new: Operation) -> Iterator[Finding]:
    assert old.subject and new.subject
    before, after = (old.subject,), (new.subject,)
    if gap := pair.prover.gap(before, after, wider=True):
        paths = (*new.path, "until"), (*old.path, "until")
        yield unproved(pair, gap, paths, (old.subject_text, new.subject_text), "can now wake", new.aliases)
    causes = pair.drift.causes([shared_reads(before, after, old.clock, new.clock)])
    yield from drifted(pair, causes, f"so {new.name} may wake sooner")
    yield from other_reduces(pair, old, new)


PRECONDITION_REMOVED = Gate(
    "precondition-removed",
    "waiver-required",
    "an effect can run without a step that came before it",
    comparing(_preconditions),
    explanation="A shell step, an http step or a `sleep until` came before a shell or http step that still "
    "exists. It is now gone, has a narrower `when`, also through a default or an `init`, waits for less, or "
    "comes after that step. Removing the last such step passes.",
    before="""\
body:
  - { id: backup, kind: shell, cmd: ./backup.sh }
  - { id: migrate, kind: shell, cmd: ./migrate.sh }""",
    after="""\
body:
  - { id: migrate, kind: shell, cmd: ./migrate.sh }""",
)
