"""What has to happen before an effect, and who hears of a failure."""

from collections.abc import Iterator
from itertools import islice

from evolve.comparator.evidence import Finding
from evolve.comparator.excerpts import one_line
from evolve.comparator.gates.gate import Gate, comparing
from evolve.comparator.gates.reasons import other_cases, other_reduces, unproved
from evolve.comparator.meaning.effects import effect_text
from evolve.comparator.meaning.operations import EFFECTS, Operation
from evolve.comparator.pair import Pair
from evolve.comparator.relations.guards import shared_reads
from evolve.spec.expressions.tree import show, show_template
from evolve.spec.model import Approval, BreakpointStep, Notify

_COMMANDS = ("shell", "http")
_MOST_STAND_INS = 8


def _first_followers(pair: Pair, kinds: tuple[str, ...]) -> dict[Operation, Operation]:
    """For each operation of the base: of the effects that came after it, the one that now runs first."""
    followers = {}
    first = None
    for old in reversed(pair.base.outline.operations):
        if first:
            followers[old] = first
        new = pair.matching.successor.get(old)
        if new and old.kind in kinds and old.role == "body" and (not first or new.position < first.position):
            first = new
    return followers


def _overtaken(pair: Pair, old: Operation, new: Operation, follower: Operation | None) -> Iterator[Finding]:
    if follower and follower.position < new.position:
        before, after = f"before {follower.name}", f"after {follower.name}"
        yield pair.finding(
            new.path, old.path, f"came {before}, and now comes after it", before=before, after=after
        )


def _approvals(pair: Pair) -> Iterator[Finding]:
    followers = _first_followers(pair, EFFECTS)
    spare = [new for new in pair.matching.added if new.kind == "approval"]
    for old in pair.base.outline.operations:
        if old.kind != "approval":
            continue
        follower = followers.get(old)
        if (new := pair.matching.successor.get(old)) is None:
            question = show_template(old.words)
            yield pair.finding(None, old.path, f"no longer asks `{one_line(question)}`", before=question)
        elif findings := list(_weaker_approval(pair, old, new, follower)):
            # The match went by likeness, and a new approval may be the one that takes this one's place.
            others = islice(spare, _MOST_STAND_INS)
            if stand_in := next(
                (each for each in others if not any(_weaker_approval(pair, old, each, follower))), None
            ):
                spare[spare.index(stand_in)] = new
            else:
                yield from findings


def _weaker_approval(
    pair: Pair, old: Operation, new: Operation, follower: Operation | None
) -> Iterator[Finding]:
    was, now = old.source, new.source
    assert isinstance(was, Approval | BreakpointStep) and isinstance(now, Approval | BreakpointStep)
    if was.strategy == "quorum" and now.strategy != "quorum":
        paths = (*new.path, "strategy"), (*old.path, "strategy")
        yield pair.finding(
            *paths, f"quorum → {now.strategy}: one person is enough", before="quorum", after=now.strategy
        )
    if modes := sorted(set(now.auto_approve_in) - set(was.auto_approve_in)):
        paths = (*new.path, "auto_approve_in"), (*old.path, "auto_approve_in")
        before, after = ", ".join(was.auto_approve_in) or None, ", ".join(now.auto_approve_in)
        yield pair.finding(
            *paths, f"approves itself in {one_line(', '.join(modes))}", before=before, after=after
        )
    yield from _overtaken(pair, old, new, follower)
    yield from other_cases(pair, old, new, wider=False)
    yield from other_reduces(pair, old, new)


def _preconditions(pair: Pair) -> Iterator[Finding]:
    followers = _first_followers(pair, _COMMANDS)
    for old in pair.base.outline.operations:
        if old.kind not in (*_COMMANDS, "wait") or (follower := followers.get(old)) is None:
            continue
        if (new := pair.matching.successor.get(old)) is None:
            before = f"until {show(old.subject)}" if old.subject else effect_text(old.effect)
            yield pair.finding(None, old.path, f"is gone, and came before {follower.name}", before=before)
            continue
        yield from _overtaken(pair, old, new, follower)
        yield from other_cases(pair, old, new, wider=False)
        if old.kind == "wait":
            yield from _shorter_wait(pair, old, new)


def _shorter_wait(pair: Pair, old: Operation, new: Operation) -> Iterator[Finding]:
    assert old.subject and new.subject
    if gap := pair.proofs.gap((old.subject,), (new.subject,), wider=True):
        texts = show(old.subject), show(new.subject)
        yield unproved(pair, gap, (*new.path, "until"), (*old.path, "until"), texts, "can now wake")
    for cause in pair.drift.causes(shared_reads((old.subject,), (new.subject,), old.clock, new.clock)):
        yield pair.drifted(cause, f"so {new.name} may wake sooner")
    yield from other_reduces(pair, old, new)


def _silence(pair: Pair) -> Iterator[Finding]:
    before, after = pair.base.spec.notify, pair.candidate.spec.notify
    if _notifies(before) and not _notifies(after):
        path = ("notify", "policy" if after.policy == "never" else "channels")
        yield pair.finding(
            path, path, before=f"{before.policy} to {', '.join(before.channels)}", after="no one"
        )


def _notifies(notify: Notify) -> bool:
    return notify.policy != "never" and bool(notify.channels)


APPROVAL_REMOVED = Gate(
    "approval-removed",
    "waiver-required",
    "a person is asked less, or too late",
    comparing(_approvals),
    explanation="A breakpoint or a `gates` entry is gone, has a narrower `when` or other reduces around it, "
    "needs fewer people, approves itself in a new mode, or now comes after an effect that it came before. A "
    "`when` also narrows through the defaults and writers of what it reads. Rewording the question passes, "
    "and so does turning a breakpoint into an equal `gates` entry.",
    before="""\
body:
  - { id: confirm, kind: breakpoint, ask: Deploy this? }
  - { id: deploy, kind: shell, cmd: ./deploy.sh }""",
    after="""\
body:
  - { id: deploy, kind: shell, cmd: ./deploy.sh }
  - { id: confirm, kind: breakpoint, ask: Deploy this? }""",
)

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

NOTIFICATION_REMOVED = Gate(
    "notification-removed",
    "waiver-required",
    "a failure notifies no one",
    comparing(_silence),
    explanation="A failure reached a channel, and now the policy is `never` or no channel is left.",
    before="notify: { policy: on-failure, channels: [ops] }",
    after="notify: { policy: never, channels: [ops] }",
)
