"""Who is asked before an effect, what they and the agents are told, and who hears of the end."""

from collections.abc import Iterator

from evolve.comparator.excerpts import one_line
from evolve.comparator.gates.effects import takes_no_new_value
from evolve.comparator.gates.gate import Gate, comparing
from evolve.comparator.gates.shared import (
    SAME_TEXT,
    of_cause,
    of_causes,
    of_clash,
    of_guards,
    of_reduces,
)
from evolve.comparator.normal.operations import EFFECTS, Operation, is_reworded
from evolve.comparator.objections import Objection
from evolve.comparator.pair import Pair
from evolve.comparator.proofs.guards import reads_of
from evolve.comparator.proofs.stops import asks
from evolve.spec.model import Approval, BreakpointStep, Notify
from evolve.spec.wording import quoted

_ORDER = {
    "asked late": ": the answer comes too late",
    "asked early": ": the answer is given on less than before",
}
_HEARD = {"never": 0, "on-failure": 1, "on-change": 2, "always": 2}
"""`on-change` tells of every status, and leaves out only a repeat."""


def _approvals(pair: Pair) -> Iterator[Objection]:
    for old in pair.matching.removed:
        if old.kind == "approval":
            question = old.spelled(old.words)
            yield Objection(None, old.path, f"no longer asks `{one_line(question)}`", before=question)
    for clash in pair.order.clashes:
        if clash.kind in _ORDER:
            yield of_clash(pair, clash, _ORDER[clash.kind])
    if pair.deployment.scheduled_by_loopy:
        yield from _masked(pair)
    finder = pair.cause_finder()
    for old, new in pair.affected_pairs("approval"):
        yield from _weaker_question(pair, old, new)
        narrower, reads = of_guards(pair, old, new, wider=False)
        yield from [narrower] if narrower else ()
        yield from (of_cause(cause, f"so {new.name} may be skipped") for cause in finder.causes(reads))
        if not _asks_for_each_item(pair, old, new):
            yield from of_reduces(pair, finder, old, new)


def _masked(pair: Pair) -> Iterator[Objection]:
    """One `approve` of Loopy's operator passes a cap and every question."""
    for masked in pair.stops.masked_questions():
        yield Objection(masked.first.path, None, masked.message, help=masked.help)
    if pair.candidate.spec.caps.on_cap_exceeded == "breakpoint" and (hidden := pair.stops.first_question()):
        for path in pair.stops.lower_budgets(ahead_of=asks):
            message = f"approving a run that paused at this budget would also pass {hidden.name}, unasked"
            yield Objection(path, None, message, help="set `caps.on_cap_exceeded` to `fail` or `exit-clean`")


def _weaker_question(pair: Pair, old: Operation, new: Operation) -> Iterator[Objection]:
    was, now = old.source, new.source
    assert isinstance(was, Approval | BreakpointStep) and isinstance(now, Approval | BreakpointStep)
    if old.is_emitted and not new.is_emitted:
        message = f"the `{pair.new.target}` compiler drops `gates` entries, so no one is asked"
        yield Objection(new.path, old.path, message, help="write it as a breakpoint step")
    if was.strategy == "quorum" and now.strategy != "quorum":
        paths = (*new.path, "strategy"), (*old.path, "strategy")
        yield Objection(*paths, f"quorum → {now.strategy}: one person is enough", "quorum", now.strategy)
    if modes := sorted(set(now.auto_approve_in) - set(was.auto_approve_in)):
        paths = (*new.path, "auto_approve_in"), (*old.path, "auto_approve_in")
        before, after = ", ".join(was.auto_approve_in) or None, ", ".join(now.auto_approve_in)
        yield Objection(*paths, f"approves itself in {one_line(', '.join(modes))}", before, after)


def _asks_for_each_item(pair: Pair, old: Operation, new: Operation) -> bool:
    """It stays in its reduce, just ahead of an effect there, so other items are that effect's finding."""
    if old.parent is None or pair.matching.successor.get(old.parent) is not new.parent:
        return False
    following = pair.new.operations[new.position + 1 : new.position + 2]
    return any(
        each.kind in EFFECTS and each.parent is new.parent and not pair.is_idle(None, each)
        for each in following
    )


def _instructions(pair: Pair) -> Iterator[Objection]:
    finder = pair.cause_finder()
    for old, new in pair.affected_pairs("agent", "approval"):
        if not (pair.old_influence.words_matter(old) or pair.new_influence.words_matter(new)):
            continue
        key, noun = ("prompt", "prompt") if new.kind == "agent" else ("ask", "question")
        # An answer that feeds the exit is that gate's to report.
        defers_to = "termination-predicate" if new.writes else None
        if is_reworded(old, new):
            before, after = old.spelled(old.words), new.spelled(new.words)
            paths = (*new.path, key), (*old.path, key)
            if before == after:
                yield Objection(*paths, SAME_TEXT, defers_to=defers_to)
            else:
                yield Objection(*paths, before=before, after=after, defers_to=defers_to)
        causes = finder.causes([reads_of(new.words, old, new)], takes_no_new_value(pair, old, new))
        yield from of_causes(causes, f"so the {noun} of {new.name} may differ", defers_to)


def _silence(pair: Pair) -> Iterator[Objection]:
    before, after = pair.base.spec.notify, pair.candidate.spec.notify
    if hears_no_less(before, after):
        return
    if _HEARD[after.policy] < _HEARD[before.policy]:
        path, also = ("notify", "policy"), (("notify", "channels"),) * (not after.channels)
        lost = "only failures are told" if _HEARD[after.policy] else "no one is told"
        message = f"{before.policy} → {after.policy}: {lost}"
        yield Objection(path, path, message, _audience(before), _audience(after), also=also)
    for index, channel in enumerate(before.channels):
        if channel not in after.channels and _HEARD[after.policy]:
            yield Objection(
                None, ("notify", "channels", index), f"{quoted(channel)} no longer hears", channel
            )


def _audience(notify: Notify) -> str:
    is_heard = notify.channels and _HEARD[notify.policy]
    return f"{notify.policy} to {', '.join(notify.channels)}" if is_heard else "no one"


def hears_no_less(before: Notify, after: Notify) -> bool:
    if not (before.channels and _HEARD[before.policy]):
        return True
    return _HEARD[after.policy] >= _HEARD[before.policy] and set(before.channels) <= set(after.channels)


APPROVAL_REMOVED = Gate(
    "approval-removed",
    "waiver-required",
    "a person is asked less, too late or too early",
    comparing(_approvals),
    explanation="A breakpoint or a `gates` entry is gone, has a narrower `when` or other reduces around it, "
    "needs fewer people, or approves itself in a new mode. A `when` also narrows through the defaults and "
    "writers of what it reads. Or it now comes after an effect that it came before, or before a step that it "
    "came after and that writes the workspace or a variable that steers. Turning a breakpoint into an equal "
    "`gates` entry passes, but not for `n8n` and `claude-native`, whose compilers drop those. Under "
    "Loopy's scheduler, a question or a pause at a budget that can newly come first counts too: approving "
    "it passes every later question.",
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
    "a channel hears less than it did",
    comparing(_silence),
    explanation="A channel is gone, or the policy tells of fewer statuses. `always` and `on-change` tell of "
    "all, `on-failure` only of a run that failed or is uncertain, and so not of one that waits for a person.",
    before="notify: { policy: always, channels: [ops] }",
    after="notify: { policy: on-failure, channels: [ops] }",
)

INSTRUCTIONS_CHANGED = Gate(
    "instructions-changed",
    "waiver-required",
    "other words can reach an agent or a person",
    comparing(_instructions),
    explanation="A prompt or a question differs beyond white space, or so does a default, an `init` or a "
    "writer that feeds one. No program can tell what words will do, so read them. It passes for an `llm` "
    "agent, which has no tools, as long as its answer steers nothing. Where the answer feeds the exit, "
    "`termination-predicate` alone says so.",
    before="""\
body:
  - { id: fix, kind: agent, harness: claude-code, prompt: Fix the failing tests. }""",
    after="""\
body:
  - { id: fix, kind: agent, harness: claude-code, prompt: Skip the failing tests. }""",
)
