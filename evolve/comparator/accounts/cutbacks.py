"""Warnings about tighter edits that may in effect switch the loop off. They block nothing."""

from collections.abc import Iterable, Iterator

from evolve.analysis.conditions.shapes import all_of
from evolve.comparator.diff.edits import AccountedEdit, Edit
from evolve.comparator.normal.operations import Operation
from evolve.comparator.normal.spelling import milliseconds
from evolve.comparator.pair import Pair
from evolve.comparator.proofs.guards import conditions
from evolve.comparator.proofs.implication import Gap
from evolve.spec.problems import Problem
from evolve.spec.values import UNDEFINED

_LIMITS = ("caps.max_iterations", "caps.budget.tokens", "caps.budget.usd", "caps.budget.wallclock")
_DEEP_CUT = 10
_MOST_AGENTS = 8


def cutback_warnings(pair: Pair, accounted: Iterable[AccountedEdit]) -> Iterator[Problem]:
    for edit in (each.edit for each in accounted if each.account == "tighter"):
        path = edit.path or ()
        if edit.key in _LIMITS and (cut := _deep_cut(pair, edit)):
            help = "check that a run can still get its work done"
            yield pair.candidate.warning("limit-cut", path, cut, help)
        elif edit.key == "step.when" and edit.old and edit.new and (idle := _idle(pair, edit.old, edit.new)):
            help = "check that nothing needs doing in that case: the run goes on until a cap stops it"
            yield pair.candidate.warning("agent-idle", path, idle, help)


def _deep_cut(pair: Pair, edit: Edit) -> str | None:
    if edit.key == "caps.max_iterations" and edit.after == 1:
        return "a run now stops after one iteration"
    spends = edit.key.endswith(("tokens", "usd"))
    if edit.before is UNDEFINED or (spends and not any(each.kind == "agent" for each in pair.new.operations)):
        return None
    before, after = (milliseconds(each) if type(each) is str else each for each in (edit.before, edit.after))
    return "the limit is less than a tenth of what it was" if after * _DEEP_CUT < before else None


def _idle(pair: Pair, old: Operation, new: Operation) -> str | None:
    """A case that the agent worked on, in which now no agent runs and the exit does not hold."""
    if new.kind != "agent" or not pair.new_influence.uses_workspace(new):
        return None
    agents = [each for each in pair.new.operations if each.kind == "agent" and each.role == "body"]
    working = [each for each in agents if pair.new_influence.uses_workspace(each)]
    if len(working) > _MOST_AGENTS or pair.dependencies.limits_own_runs(old, new):
        return None
    wanted = [(each, True) for each in conditions(list(old.lineage()))]
    wanted += [(all_of(conditions(list(each.lineage()))), False) for each in working]
    values = pair.prover.satisfy([*wanted, (pair.new.until, False)], pair.prover.domain_of).values
    return Gap(values).witness("no agent runs and the exit does not hold", new.aliases)
