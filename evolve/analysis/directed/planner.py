"""Which values to give variables, and so which results to try, on the way to a goal."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from evolve.analysis.conditions.domains import Domain, Name, name_of, names_in
from evolve.analysis.conditions.solver import Answer, Solver
from evolve.analysis.directed.flow import Flow, Upstream
from evolve.analysis.directed.goals import Goal, entering
from evolve.analysis.directed.mocks import Assignment, Mocks, changed
from evolve.analysis.running.run import Run
from evolve.analysis.scenarios import StepResults
from evolve.spec.expressions.evaluator import compile_expression
from evolve.spec.expressions.parser import parse_condition
from evolve.spec.expressions.tree import Constant, Expression, Reference, Unary, nodes, references
from evolve.spec.model import ReduceStep
from evolve.spec.values import UNDEFINED, Value, json_round_trip

_MOST_BRANCHES = 24
_MOST_VALUES = 6
_QUESTION_WORK = 1000
_LISTS: list[Value] = [["x"], ["x", "y"], list("abcdefghij")]
_OTHER_VALUES: dict[str, list[Value]] = {
    "boolean": [True, False],
    "int": [1, 2],
    "number": [1, 2],
    "string": ["x", "y"],
    "list": _LISTS,
    "json": _LISTS,
}


class Planner:
    def __init__(self, flow: Flow, mocks: Mocks) -> None:
        self._flow, self._mocks = flow, mocks
        self._solver = Solver()
        self._solutions: dict[object, Assignment | None] = {}
        self._going_on = Unary("!", parse_condition(flow.spec.terminate.until))
        no_progress = flow.spec.caps.no_progress
        self._fingerprinted = names_in(parse_condition(no_progress.fingerprint)) if no_progress else ()
        self.work = 0

    def solve(self, goal: Goal) -> Assignment | None:
        """Values under which the goal's conditions hold, or None if there are none."""
        values = self._solved(goal.conditions, goal.reduces)
        if values is None and goal.reduces:  # a step inside a reduce may undo the reduce's guard
            return self._solved(goal.conditions[-1:], goal.reduces)
        return values

    def solve_short_of_exit(self, goal: Goal) -> Assignment:
        """Values that meet the goal's conditions and not the exit's."""
        return self._solved((*goal.conditions, self._going_on), goal.reduces) or {}

    def could_hold(self, conditions: Sequence[Expression], run: Run, free: Iterable[Name]) -> bool:
        """Whether other values of the free names might meet the conditions, with the rest as in the run."""
        fixed = set(names_in(*conditions)).difference(free)
        return not self._ask(conditions, _values_of(fixed, run)).impossible

    def upstream(self, goal: Goal) -> Upstream:
        upstream = self._flow.upstream((*goal.conditions, *self._flow.waits), goal.reduces)
        return Upstream(list(dict.fromkeys((*upstream.names, *self._fingerprinted))), upstream.writers)

    def branches(self, goal: Goal, upstream: Upstream) -> tuple[Assignment, list[StepResults]]:
        """For a goal that one iteration does not reach, because other steps must run first.

        Gives values that suit the goal and as many of those steps as they can, then the results to try in
        each iteration: those values, a variant that favours each such step, and variants of single values.
        """
        own = self.solve(goal) or {}
        outer = [self._solved((condition,), goal.reduces) or {} for condition in goal.conditions[:-1]]
        earlier = [self.solve(entering(placed)) or {} for placed in upstream.writers]
        onward = [self._solved((condition,), ()) for condition in (*self._flow.waits, self._going_on)]
        helpers = [each for each in (*outer, *earlier, *onward) if each]
        by_priority = (*helpers[::-1], own, self.solve_short_of_exit(goal))
        combined = {name: value for each in by_priority for name, value in each.items()}

        results = self._mocks.results
        final = results(combined)
        options = [final, results(own, shaped=False)]
        last_savers = self._last_savers(goal, own)
        for helper in helpers:
            helping = results({**combined, **helper})
            options += (helping, {**helping, **{step: final[step] for step in last_savers}})
        constants = list(islice(_near_constants(goal.conditions), _MOST_BRANCHES))
        options += self._varied(combined, upstream.names, constants)
        return combined, _distinct(options)

    def showing_progress(self, values: Assignment) -> list[StepResults]:
        """Results that may change the fingerprint."""
        return self._varied(values, self._fingerprinted, [])

    def fitted(self, goal: Goal, values: Assignment, run: Run) -> list[StepResults]:
        """For a guard that compares a result with the run's own values, as in `state.size > state.tries`."""
        names = names_in(*goal.conditions)
        known = [name for name in names if self._flow.is_the_runs_own(name) or name[0] in ("inputs", "env")]
        if not known or not any(map(self._flow.savers_of, names)):
            return []
        fitting = self._solved(goal.conditions, goal.reduces, _values_of(known, run))
        return [self._mocks.results({**values, **fitting})] if fitting else []

    def _ask(self, conditions: Sequence[Expression], known: Assignment) -> Answer:
        def domain_of(name: Name) -> Domain:
            return Domain(values=(known[name],)) if name in known else self._flow.domain_of(name)

        self.work += _QUESTION_WORK
        return self._solver.satisfy([(condition, True) for condition in conditions], domain_of)

    def _solved(
        self,
        conditions: tuple[Expression, ...],
        reduces: tuple[ReduceStep, ...],
        known: Assignment | None = None,
    ) -> Assignment | None:
        if not reduces and not any(map(self._flow.is_chosen, names_in(*conditions))):
            return {}
        known = known or {}
        key = (conditions, reduces[-1].id if reduces else None, summary(known.values()))
        if key not in self._solutions:
            answer = self._ask(conditions, known)
            self._solutions[key] = (
                None if answer.impossible else self._chosen(dict(answer.values or {}), reduces)
            )
        return self._solutions[key]

    def _chosen(self, values: dict[Name, Value], reduces: tuple[ReduceStep, ...]) -> Assignment:
        """The values that a scenario can choose. An alias's goes into the list that its reduce walks."""
        for reduce in reversed(reduces):
            item = values.pop((reduce.alias,), UNDEFINED)
            walked = references(parse_condition(reduce.over))
            if item is not UNDEFINED and walked:
                name = name_of(walked[0])
                values[name] = _filled(values.get(name), walked[0].names[len(name) :], item)
        flow = self._flow
        return {
            name: value
            for name, value in values.items()
            if flow.is_chosen(name) and value is not UNDEFINED and flow.type_of(name).fits(value)
        }

    def _last_savers(self, goal: Goal, values: Assignment) -> set[str]:
        """The steps whose results the goal's guard reads, when several save the same variable."""
        last = set()
        for name in values:
            saves = [writer.by for writer in self._flow.writers.get(name, ()) if writer.how == "save"]
            before = [each for each in saves if goal.place and each.path < goal.place.path]
            last |= {each.step.id for each in (before or saves)[-1:]}
        return last

    def _varied(self, values: Assignment, names: Iterable[Name], constants: list[Value]) -> list[StepResults]:
        """Results for these values, with one saved name at a time given another value of its type."""
        variants = (
            {**values, name: other}
            for name in filter(self._flow.savers_of, names)
            for other in self._other_values(name, constants)
        )
        return [self._mocks.results(each) for each in islice(variants, _MOST_BRANCHES)]

    def _other_values(self, name: Name, constants: list[Value]) -> list[Value]:
        declared = self._flow.type_of(name)
        named = [each for each in json_round_trip(constants) if each is not None and declared.fits(each)]
        return [*named[:_MOST_VALUES], *(declared.members or _OTHER_VALUES[declared.name])]


def _values_of(names: Iterable[Name], run: Run) -> Assignment:
    return {name: compile_expression(Reference(name))(run.scope) for name in names}


def summary(values: Iterable[Value]) -> tuple[object, ...]:
    """Hashable, and enough to tell states apart on the way to a goal."""
    return tuple([(len(value),) if type(value) in (list, dict) else value for value in values])


def _near_constants(conditions: Iterable[Expression]) -> Iterator[Value]:
    """A guard may read a result only by way of a template, as in `state.tag == 'v3'` or `state.copy > 10`."""
    for node in (node for each in conditions for node in nodes(each) if isinstance(node, Constant)):
        yield node.value
        if type(node.value) is float:
            yield from (node.value + 1, node.value - 1)
        elif type(node.value) is str:
            yield from map(float, re.findall("[0-9]{1,9}", node.value))


def _filled(owner: Value, path: tuple[str, ...], item: Value) -> Value:
    def fill(items: Value) -> Value:
        return [item] * (len(items) if type(items) is list and items else 1)

    return changed(json_round_trip(owner), path, fill)


def _distinct(options: list[StepResults]) -> list[StepResults]:
    distinct: list[StepResults] = []
    for results in options:
        if results not in distinct and len(distinct) < _MOST_BRANCHES:
            distinct.append(results)
    return distinct
