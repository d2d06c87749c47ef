"""Warnings about edits that pass: one that may switch the loop off, or that trusts an agent too far."""

from collections.abc import Iterable, Iterator

from evolve.analysis.conditions.domains import Domain, Name
from evolve.analysis.conditions.shapes import all_of
from evolve.comparator.diff.edits import AccountedEdit, Edit
from evolve.comparator.normal.operations import Operation
from evolve.comparator.pair import Pair
from evolve.comparator.proofs.implication import Gap
from evolve.comparator.proofs.reach import most_iterations
from evolve.comparator.triggers import trigger_of
from evolve.spec.expressions.tree import Binary, Unary, names_under
from evolve.spec.problems import Problem
from evolve.wording import counted

_DEEP_CUT = 10
_SMALL_BUDGET = "the budget is less than a tenth of what it was"
_MOST_AGENTS = 8
_BOOLEAN_TEXTS = Domain(values=("false", "true"))


def cautions(pair: Pair, accounted: Iterable[AccountedEdit]) -> Iterator[Problem]:
    for each in accounted:
        edit, path = each.edit, each.edit.path
        if path is None or each.account not in ("same", "tighter"):
            continue
        if each.account == "same":
            if doubt := _mistyped_answer(pair, edit):
                help = "nothing makes an agent answer with a boolean: check what a text should do here"
                yield pair.candidate.warning("type-trusted", path, doubt, help)
        elif cut := _deep_cut(pair, edit):
            yield pair.candidate.warning("limit-cut", path, cut, "check that the loop can still do its work")
        elif edit.key == "step.when" and edit.old and edit.new and (idle := _idle(pair, edit.old, edit.new)):
            help = "check that nothing needs doing in that case: the run goes on until a cap stops it"
            yield pair.candidate.warning("agent-idle", path, idle, help)


def _mistyped_answer(pair: Pair, edit: Edit) -> str | None:
    """`state.done` is `state.done == true` for a boolean, but not once an agent has answered "false"."""
    if edit.key == "terminate.until":
        old, new = pair.old.until, pair.new.until
    elif edit.key == "step.when" and edit.old and edit.new and edit.old.when and edit.new.when:
        old, new = edit.old.when, edit.new.when
    else:
        return None
    answered = {
        ("state", name)
        for name in names_under("state", new)
        if pair.new.variables[name].type == "boolean"
        and any(
            each.writer.how == "save" and each.by.kind == "agent" for each in pair.new.writes.get(name, ())
        )
    }
    if not answered:
        return None

    def domain_of(name: Name) -> Domain:
        return _BOOLEAN_TEXTS if name in answered else pair.prover.domain_of(name)

    differ = Binary("!=", Unary("!", old), Unary("!", new))
    return Gap(pair.prover.satisfy([(differ, True)], domain_of).values).witness("the two conditions differ")


def _deep_cut(pair: Pair, edit: Edit) -> str | None:
    before: float
    after: float
    match edit.key:
        case "caps.max_iterations" | "caps.no_progress.fingerprint":
            before, after = most_iterations(pair.old), most_iterations(pair.new)
            message = f"a run now stops after {counted(after, 'iteration')}"
            if after == 1 < before:
                return message
        case "schedule.cron":
            before, after = (trigger_of(each.spec).firings(leap_year=False) for each in (pair.old, pair.new))
            message = "the loop starts less than a tenth as often as it did"
        case "caps.budget.wallclock" if edit.kind == "changed":
            before, after, message = pair.old.wallclock, pair.new.wallclock, _SMALL_BUDGET
        case "caps.budget.tokens" | "caps.budget.usd" if edit.kind == "changed" and _agents(pair):
            before, after, message = edit.before, edit.after, _SMALL_BUDGET
        case _:
            return None
    return message if after * _DEEP_CUT < before else None


def _agents(pair: Pair) -> list[Operation]:
    return [each for each in pair.new.operations if each.kind == "agent" and each.role == "body"]


def _idle(pair: Pair, old: Operation, new: Operation) -> str | None:
    """A case that the agent worked on, in which now no agent runs and the exit does not hold."""
    if new.kind != "agent" or not pair.new_influence.uses_workspace(new):
        return None
    working = [each for each in _agents(pair) if pair.new_influence.uses_workspace(each)]
    if len(working) > _MOST_AGENTS or pair.dependencies.limits_own_runs(old, new):
        return None
    wanted = [(each, True) for each in old.guards]
    wanted += [(all_of(each.guards), False) for each in working]
    values = pair.prover.satisfy([*wanted, (pair.new.until, False)], pair.prover.domain_of).values
    return Gap(values).witness("no agent runs and the exit does not hold", new.aliases)
