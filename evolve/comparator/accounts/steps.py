"""Why an edit of a step, a `gates` entry, the exit action or the hook is safe."""

from collections.abc import Callable

from evolve.comparator.accounts.rule import Reason, Rule, always, harmless, has_only, same, tighter, unproven
from evolve.comparator.accounts.waits import more_waiting, other_pause
from evolve.comparator.diff.edits import Edit
from evolve.comparator.normal.compilers import breaks_line
from evolve.comparator.normal.operations import WAITS, Operation, is_reworded
from evolve.comparator.normal.tools import gained, own_list
from evolve.comparator.pair import Pair
from evolve.spec.harnesses import RECEIVE_TOOL_LIST

_PRINTS = harmless("it only prints")
_UNUSED = same("an exit action of this kind does not use it")
_KNOWN_KEYS = {
    "approval": ("ask", "after", "strategy", "auto_approve_in"),
    "sleep": ("for",),
    "shell": ("cmd", "args", "save", "on_done", "envelope", "harness"),
}


def _paired(rule: Callable[[Pair, Edit, Operation, Operation], Reason | None]) -> Rule:
    """For an edit inside an operation that both specs have."""

    def judge(pair: Pair, edit: Edit) -> Reason | None:
        assert edit.old and edit.new
        return _PRINTS if pair.is_idle(edit.old, edit.new) else rule(pair, edit, edit.old, edit.new)

    return judge


def _step(pair: Pair, edit: Edit) -> Reason | None:
    if edit.old and edit.new:
        return _paired(_move if edit.kind == "moved" else _form)(pair, edit)
    if edit.new:
        return _added(pair, edit.new)
    if edit.old and edit.old.kind == "reduce":
        return harmless("the steps that were in it are judged by themselves")
    return _PRINTS if pair.is_idle(edit.old, None) else None


def _added(pair: Pair, new: Operation) -> Reason | None:
    if new.kind == "reduce":
        return unproven("a new reduce fails the run when it is given no list")
    if new.kind == "wait":
        return unproven("a new `sleep until` may never wake, and what follows it would never run")
    if not has_only(new.source, "id", "kind", "when", *_KNOWN_KEYS.get(new.kind, ())):
        return None
    if new.kind == "sleep":
        return more_waiting(pair, None, new, "one more wait")
    if new.kind != "approval":
        can_crash = any(pair.new_influence.can_crash(each.variable) for each in new.writes)
        return _PRINTS if pair.is_idle(None, new) and not can_crash else None
    question = new.spelled(new.words).rstrip()
    if pair.new.compiler.is_prose and ('"' in question or "!`" in question or breaks_line(question)):
        return unproven("the question is copied unescaped into the guide that an agent follows")
    return tighter("one more question") if new.is_emitted else harmless("this target drops `gates` entries")


def _move(pair: Pair, edit: Edit, old: Operation, new: Operation) -> Reason | None:
    if pair.matching.keeps_parent(old, new) and pair.order.moves_freely(new):
        return harmless("it shares nothing with the steps that it passed, or cannot run with them")
    return None


def _form(pair: Pair, edit: Edit, old: Operation, new: Operation) -> Reason | None:
    return same("it asks at the same point") if new.is_emitted or not old.is_emitted else None


def _guard(pair: Pair, edit: Edit, old: Operation, new: Operation) -> Reason | None:
    if new.kind == "reduce":
        olds = pair.matching.predecessor
        inside = [(olds[each], each) for each in new.descendants() if each in olds and each.kind != "reduce"]
        reasons = [_PRINTS if pair.is_idle(*each) else _guard(pair, edit, *each) for each in inside]
        if not all(reasons):
            return None
        if objection := next((each for each in reasons if each and each.account == "gated"), None):
            return objection
        is_tighter = any(each and each.account == "tighter" for each in reasons)
        return (tighter if is_tighter else harmless)(
            "no effect in it runs more, and no question or wait less"
        )
    no_wider, no_narrower = (pair.guards.holds(old, new, wider=wider) for wider in (True, False))
    if no_wider and no_narrower:
        return same("it runs in the same cases")
    if new.kind in WAITS:
        return more_waiting(pair, old, new, "it waits in more cases") if no_narrower else None
    if new.kind == "approval":
        return tighter("it asks in more cases") if no_narrower else None
    dependencies = pair.dependencies
    if no_wider and dependencies.lowers_limit(old, new):
        return tighter("a lower limit on a counter")
    is_spared = no_wider and not (
        pair.old_influence.uses_workspace(old)
        and any(
            check(old, new)
            for check in (dependencies.may_be_needed, dependencies.left_without, dependencies.always_followed)
        )
    )
    return tighter("it runs in fewer cases, and no other effect depends on it") if is_spared else None


def _action(pair: Pair, edit: Edit, old: Operation, new: Operation) -> Reason | None:
    if pair.both_only_print(old, new):
        return _PRINTS
    key = edit.key.split(".")[1]
    if all(field.path[0] != key for field in (*old.effect, *new.effect)):
        return _UNUSED
    before, after = ([field for field in each.effect if field.path[0] == key] for each in (old, new))
    if key == "request" and len(parts := edit.key.split(".")) > 2:
        before, after = (
            [field for field in fields if field.path[1] == parts[2]] for fields in (before, after)
        )
    return same("it does the same") if before == after else None


def _words(pair: Pair, edit: Edit, old: Operation, new: Operation) -> Reason | None:
    if new.kind not in ("agent", "approval"):
        return _UNUSED
    if not is_reworded(old, new):
        return same("only white space differs")
    words_matter = pair.old_influence.words_matter(old) or pair.new_influence.words_matter(new)
    return None if words_matter else harmless("the agent has no tools, and its answer steers nothing")


def _tools(pair: Pair, edit: Edit, old: Operation, new: Operation) -> Reason | None:
    if new.harness not in RECEIVE_TOOL_LIST:
        return same("its harness never receives the list")
    return None if any(gained(own_list(old), own_list(new), pair.paths)) else tighter("it is granted less")


def _strategy(pair: Pair, edit: Edit) -> Reason | None:
    if edit.after == "quorum":
        return tighter("it needs more people")
    return None if edit.before == "quorum" else same("one person is enough either way")


def _auto_approval(pair: Pair, edit: Edit) -> Reason | None:
    return tighter("it approves itself in fewer modes") if set(edit.after) <= set(edit.before) else None


_REQUEST = ("step.request", *(f"step.request.{key}" for key in ("method", "url", "headers.*", "body")))
RULES: dict[str, Rule] = {
    **dict.fromkeys(("step.id", "step.as"), always(same("only its name differs"))),
    **dict.fromkeys(("step.cmd", "step.args", "step.harness", *_REQUEST), _paired(_action)),
    **dict.fromkeys(("step.prompt", "step.ask"), _paired(_words)),
    **dict.fromkeys(("step.for", "step.until"), _paired(other_pause)),
    "step": _step,
    "step.when": _paired(_guard),
    "step.allowed-tools": _paired(_tools),
    "step.strategy": _strategy,
    "step.auto_approve_in": _auto_approval,
}
