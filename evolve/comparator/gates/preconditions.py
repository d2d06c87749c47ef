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
from evolve.comparator.meaning.operations import Operation
from evolve.comparator.meaning.outline import Outline
from evolve.comparator.pair import Pair
from evolve.comparator.relations.guards import Breach
from evolve.comparator.relations.reads import shared_reads
from evolve.spec.expressions.tree import names_under

_COMMANDS = ("shell", "http")
_MOST_FOLLOWERS_EXAMINED = 8


def _preconditions(pair: Pair) -> Iterator[Finding]:
    followers = first_followers(pair, _COMMANDS)
    successor = pair.matching.successor
    last = [
        old for old in pair.base.outline.operations if old.kind in _COMMANDS and old.id and old in successor
    ]
    last = last[-_MOST_FOLLOWERS_EXAMINED - 1 :]
    for old in pair.base.outline.operations:
        if old.kind not in (*_COMMANDS, "wait") or (follower := followers.get(old)) is None:
            continue
        if (new := successor.get(old)) is None:
            before = old.effect_text or f"until {old.subject_text}"
            yield pair.finding(None, old.path, f"is gone, and came before {follower.name}", before=before)
            continue
        yield from overtaken(pair, old, new, follower)
        skipped = list(other_cases(pair, old, new, wider=False))
        if skipped and not _stays_in_step(pair, old, [each for each in last if each.position > old.position]):
            yield from skipped
        if old.kind == "wait":
            yield from _shorter_wait(pair, old, new)


def _stays_in_step(pair: Pair, old: Operation, later: list[Operation]) -> bool:
    """Its `when` is no narrower, and other values in it cannot part it from a step that it went with."""
    successor = pair.matching.successor
    new = successor[old]
    if len(later) > _MOST_FOLLOWERS_EXAMINED or isinstance(
        pair.guards.compare(old, new, wider=False), Breach
    ):
        return False
    return all(
        _settles(pair, pair.base.outline, old, each, runs=False)
        or _settles(pair, pair.candidate.outline, new, successor[each], runs=True)
        for each in later
    )


def _settles(pair: Pair, outline: Outline, first: Operation, second: Operation, *, runs: bool) -> bool:
    """Whenever `second` runs, `first` has run too, or with `runs` false, has not."""
    if first.parent is not second.parent or not (first.when and second.when):
        return False
    if any(
        outline.writes_before(name, first.clock) != outline.writes_before(name, second.clock)
        for name in names_under("state", first.when)
    ):
        return False
    return pair.proofs.solver.satisfy(
        [(second.when, True), (first.when, not runs)], pair.proofs.domain_of
    ).impossible


def _shorter_wait(pair: Pair, old: Operation, new: Operation) -> Iterator[Finding]:
    assert old.subject and new.subject
    before, after = (old.subject,), (new.subject,)
    if gap := pair.proofs.gap(before, after, wider=True):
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
    "exists. It is now gone, has a narrower `when`, waits for less, or comes after that step. Removing the "
    "last such step passes.",
    before="""\
body:
  - { id: backup, kind: shell, cmd: ./backup.sh }
  - { id: migrate, kind: shell, cmd: ./migrate.sh }""",
    after="""\
body:
  - { id: migrate, kind: shell, cmd: ./migrate.sh }""",
)
