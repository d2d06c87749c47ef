"""Warnings about edits that pass: one that may switch the loop off, hide a question, or trust an agent."""

from collections.abc import Iterable, Iterator, Sequence

from evolve.analysis.conditions.domains import Domain, Name, names_in
from evolve.analysis.conditions.shapes import all_of
from evolve.comparator.diff.edits import AccountedEdit, Edit
from evolve.comparator.normal.operations import Operation
from evolve.comparator.pair import Pair
from evolve.comparator.proofs.implication import Gap
from evolve.comparator.proofs.reach import most_iterations
from evolve.comparator.triggers import trigger_of
from evolve.spec.expressions.tree import Binary, Unary
from evolve.spec.problems import Problem
from evolve.wording import counted

_DEEP_CUT = 10
_SMALL_BUDGET = "the budget is less than a tenth of what it was"
_MOST_AGENTS = 8
_BOOLEAN_TEXTS = Domain(values=("false", "true"))
_HELP = {
    "limit-cut": "check that the loop can still do its work",
    "agent-idle": "check that nothing needs doing in that case: the run goes on until a cap stops it",
    "type-trusted": "nothing makes an agent answer with a boolean: check what a text should do here",
}


def cautions(pair: Pair, accounted: Iterable[AccountedEdit]) -> Iterator[Problem]:
    agents = [each for each in pair.new.operations if each.kind == "agent" and each.role == "body"]
    working = [each for each in agents if pair.new_influence.uses_workspace(each)]
    saves = (write for each in agents for write in each.writes if write.writer.how == "save")
    answered = {each.name for each in saves if pair.new.variables[each.variable].type == "boolean"}
    for each in accounted:
        edit, found = each.edit, {}
        if each.account == "same":
            found = {"type-trusted": _mistyped_answer(pair, edit, answered)}
        elif each.account == "tighter":
            found = {
                "limit-cut": _deep_cut(pair, edit, bool(agents)),
                "agent-idle": _idle(pair, edit, working),
            }
        for code, message in found.items():
            if message and edit.path:
                yield pair.candidate.warning(code, edit.path, message, _HELP[code])
    # Where Loopy's own operator runs the loop, this is a gate.
    if pair.new.target == "standalone" and not pair.deployment.scheduled_by_loopy:
        for masked in pair.stops.masked_questions():
            yield pair.candidate.warning("question-masked", masked.first.path, masked.message, masked.help)


def _mistyped_answer(pair: Pair, edit: Edit, answered: set[Name]) -> str | None:
    """`state.done` is `state.done == true` for a boolean, but not once an agent has answered "false"."""
    if edit.key == "terminate.until":
        old, new = pair.old.until, pair.new.until
    elif edit.key == "step.when" and edit.old and edit.new and edit.old.when and edit.new.when:
        old, new = edit.old.when, edit.new.when
    else:
        return None
    if answered.isdisjoint(names_in(new)):
        return None

    def domain_of(name: Name) -> Domain:
        return _BOOLEAN_TEXTS if name in answered else pair.prover.domain_of(name)

    differ = Binary("!=", Unary("!", old), Unary("!", new))
    return Gap(pair.prover.satisfy([(differ, True)], domain_of).values).witness("the two conditions differ")


def _deep_cut(pair: Pair, edit: Edit, has_agents: bool) -> str | None:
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
        case "caps.budget.tokens" | "caps.budget.usd" if edit.kind == "changed" and has_agents:
            before, after, message = edit.before, edit.after, _SMALL_BUDGET
        case _:
            return None
    return message if after * _DEEP_CUT < before else None


def _idle(pair: Pair, edit: Edit, agents: Sequence[Operation]) -> str | None:
    """A case that one of these agents worked on, in which now none runs and the exit does not hold."""
    old, new = edit.old, edit.new
    if edit.key != "step.when" or len(agents) > _MOST_AGENTS or not (old and new and new in agents):
        return None
    if pair.dependencies.limits_own_runs(old, new):
        return None
    wanted = [(all_of(old.guards), True), *((all_of(each.guards), False) for each in agents)]
    values = pair.prover.satisfy([*wanted, (pair.new.until, False)], pair.prover.domain_of).values
    return Gap(values).witness("no agent runs and the exit does not hold", new.aliases)
