"""Who is asked before an effect, and who hears of a failure."""

from collections.abc import Iterator
from itertools import islice

from evolve.comparator.evidence import Finding
from evolve.comparator.excerpts import one_line
from evolve.comparator.gates.gate import Gate, comparing
from evolve.comparator.gates.reasons import first_followers, other_cases, other_reduces, overtaken
from evolve.comparator.normal.operations import EFFECTS, Operation
from evolve.comparator.pair import Pair
from evolve.spec.model import Approval, BreakpointStep, Notify

_MOST_STAND_INS = 8


def _approvals(pair: Pair) -> Iterator[Finding]:
    followers = first_followers(pair, EFFECTS)
    spare = [new for new in pair.matching.added if new.kind == "approval"]
    for old in pair.base.outline.operations:
        if old.kind != "approval":
            continue
        follower = followers.get(old)
        if (new := pair.matching.successor.get(old)) is None:
            question = old.spelled(old.words)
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
    yield from overtaken(pair, old, new, follower)
    yield from other_cases(pair, old, new, pair.drift.causes, wider=False)
    if not _asks_for_each_item(pair, old, new, follower):
        yield from other_reduces(pair, old, new)


def _asks_for_each_item(pair: Pair, old: Operation, new: Operation, follower: Operation | None) -> bool:
    """It stays in its reduce, ahead of an effect there, so other items are that effect's finding."""
    same_reduce = old.parent is not None and pair.matching.successor.get(old.parent) is new.parent
    return same_reduce and follower is not None and any(new.parent is each for each in follower.lineage())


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

NOTIFICATION_REMOVED = Gate(
    "notification-removed",
    "waiver-required",
    "a failure notifies no one",
    comparing(_silence),
    explanation="A failure reached a channel, and now the policy is `never` or no channel is left.",
    before="notify: { policy: on-failure, channels: [ops] }",
    after="notify: { policy: never, channels: [ops] }",
)
