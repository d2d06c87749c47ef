"""The results worth trying on the way to a goal."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from evolve.analysis.conditions.domains import Domain, Name, name_of
from evolve.analysis.conditions.solver import Answer, Solver
from evolve.analysis.directed.flow import Causes, Flow, names_in
from evolve.analysis.directed.goals import Goal, entering
from evolve.analysis.directed.results import Results, Wish, changed
from evolve.analysis.running.run import Run
from evolve.analysis.scenarios import Turn
from evolve.spec.expressions.evaluator import compile_expression
from evolve.spec.expressions.parser import parse_condition
from evolve.spec.expressions.tree import Constant, Expression, Reference, Unary, nodes, references
from evolve.spec.model import ReduceStep
from evolve.spec.values import UNDEFINED, Value, json_round_trip

_MOST_MOVES = 24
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


class Moves:
    def __init__(self, flow: Flow, results: Results) -> None:
        self._flow, self._results = flow, results
        self._solver = Solver()
        self._wishes: dict[object, Wish | None] = {}
        self._going_on = Unary("!", parse_condition(flow.spec.terminate.until))
        no_progress = flow.spec.caps.no_progress
        self._watched = names_in(parse_condition(no_progress.fingerprint)) if no_progress else []
        self.work = 0

    def wish(self, goal: Goal) -> Wish | None:
        """Values under which the goal's conditions hold, or None if there are none."""
        wish = self._wish(goal.conditions, goal.reduces)
        if wish is None and goal.reduces:  # a step inside a reduce may undo the reduce's guard
            return self._wish(goal.conditions[-1:], goal.reduces)
        return wish

    def lasting(self, goal: Goal) -> Wish:
        """Values that meet the goal's conditions and not the exit's."""
        return self._wish((*goal.conditions, self._going_on), goal.reduces) or {}

    def causes(self, goal: Goal) -> Causes:
        causes = self._flow.causes((*goal.conditions, *self._flow.waits), goal.reduces)
        return Causes(list(dict.fromkeys(causes.names + self._watched)), causes.writers)

    def roundabout(self, goal: Goal, causes: Causes) -> tuple[Wish, list[Turn]]:
        """For a goal that its own wish misses: a wish for all its causes at once, and turns to try."""
        own = self.wish(goal) or {}
        outer = [self._wish((condition,), goal.reduces) or {} for condition in goal.conditions[:-1]]
        earlier = [self.wish(entering(placed)) or {} for placed in causes.writers]
        onward = [self._wish((condition,), ()) for condition in (*self._flow.waits, self._going_on)]
        helpers = [wish for wish in (*outer, *earlier, *onward) if wish]
        everything = {
            name: value for wish in (*helpers[::-1], own, self.lasting(goal)) for name, value in wish.items()
        }

        turn = self._results.turn
        final = turn(everything)
        turns = [final, turn(own, shaped=False)]
        last_savers = self._last_savers(goal, own)
        for helper in helpers:
            helping = turn({**everything, **helper})
            turns += (helping, {**helping, **{step: final[step] for step in last_savers}})
        constants = list(islice(_near_constants(goal.conditions), _MOST_MOVES))
        turns += (
            turn(wish) for wish in islice(self._varied(everything, causes.names, constants), _MOST_MOVES)
        )
        return everything, _distinct(turns)

    def showing_progress(self, wish: Wish) -> list[Turn]:
        """Turns that may change the fingerprint."""
        return [
            self._results.turn(each) for each in islice(self._varied(wish, self._watched, []), _MOST_MOVES)
        ]

    def fitted(self, goal: Goal, wish: Wish, run: Run) -> list[Turn]:
        """For a guard that compares a result with the run's own values, as in `state.size > state.tries`."""
        names = names_in(*goal.conditions)
        known = [name for name in names if self._flow.is_the_runs_own(name) or name[0] in ("inputs", "env")]
        if not known or not any(map(self._flow.savers_of, names)):
            return []
        fitting = self._wish(goal.conditions, goal.reduces, _values_of(known, run))
        return [self._results.turn({**wish, **fitting})] if fitting else []

    def _ask(self, conditions: Sequence[Expression], known: Wish) -> Answer:
        def domain_of(name: Name) -> Domain:
            return Domain(values=(known[name],)) if name in known else self._flow.domain_of(name)

        self.work += _QUESTION_WORK
        return self._solver.satisfy([(condition, True) for condition in conditions], domain_of)

    def _wish(
        self, conditions: tuple[Expression, ...], reduces: tuple[ReduceStep, ...], known: Wish | None = None
    ) -> Wish | None:
        if not reduces and not any(map(self._flow.is_chosen, names_in(*conditions))):
            return {}
        known = known or {}
        key = (conditions, reduces[-1].id if reduces else None, summary(known.values()))
        if key not in self._wishes:
            answer = self._ask(conditions, known)
            self._wishes[key] = None if answer.impossible else self._chosen(answer.values or {}, reduces)
        return self._wishes[key]

    def _chosen(self, values: dict[Name, Value], reduces: tuple[ReduceStep, ...]) -> Wish:
        """What a scenario can choose of the values. An alias's goes into the list that its reduce walks."""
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

    def _last_savers(self, goal: Goal, wish: Wish) -> set[str]:
        """The steps whose results the goal's guard reads, when several save the same variable."""
        last = set()
        for name in wish:
            saves = [writer.by for writer in self._flow.writers.get(name, ()) if writer.how == "save"]
            before = [each for each in saves if goal.place and each.path < goal.place.path]
            last |= {each.step.id for each in (before or saves)[-1:]}
        return last

    def _varied(self, wish: Wish, names: Iterable[Name], constants: list[Value]) -> Iterator[Wish]:
        for name in filter(self._flow.savers_of, names):
            declared = self._flow.type_of(name)
            named = [each for each in json_round_trip(constants) if each is not None and declared.fits(each)]
            for value in (*named[:_MOST_VALUES], *(declared.members or _OTHER_VALUES[declared.name])):
                yield {**wish, name: value}


def _values_of(names: Iterable[Name], run: Run) -> Wish:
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


def _distinct(turns: list[Turn]) -> list[Turn]:
    distinct: list[Turn] = []
    for turn in turns:
        if turn not in distinct and len(distinct) < _MOST_MOVES:
            distinct.append(turn)
    return distinct
