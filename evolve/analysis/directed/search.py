"""Drives a loop into each guarded step, then lets it run on to see what becomes of it."""

from collections.abc import Iterator

from msgspec.structs import replace

from evolve.analysis.conditions.domains import names_in
from evolve.analysis.directed.flow import Flow
from evolve.analysis.directed.goals import Goal, can_fail, can_grow, entering, goals
from evolve.analysis.directed.mocks import Assignment, Mocks
from evolve.analysis.directed.planner import Planner, summary
from evolve.analysis.directed.walker import Checkpoint, Walker
from evolve.analysis.running.limits import MAX_ITERATION_WORK
from evolve.analysis.running.program import Program
from evolve.analysis.running.run import Run
from evolve.analysis.running.steps import is_inert
from evolve.analysis.scenarios import StepResults
from evolve.spec.expressions.evaluator import compile_expression
from evolve.spec.expressions.tree import Reference
from evolve.spec.walks import PlacedStep

# Effort is counted in a run's operations. Running out of it fails nothing: steps stay unreached.
_EFFORT = 2_000_000
_EFFORT_A_STEP = 2000
_MOST_EFFORT = 3_000_000
_EFFORT_A_GOAL = 400_000

_MOST_RUNNING_ON = 4 * MAX_ITERATION_WORK
"""Enough for a list that doubles to get as far as the work limit."""
_QUIET_ITERATIONS = 3
_GROWING_ITERATIONS = 16
_QUIET_STEPS = 5000
"""How many steps all scenarios together may run in iterations that bring nothing new."""


class Search:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.flow = Flow(program)
        self.mocks = Mocks(self.flow)
        self.planner = Planner(self.flow, self.mocks)
        self.walker = Walker(program)
        self._effort = min(_EFFORT + _EFFORT_A_STEP * len(program.placed), _MOST_EFFORT)
        self._running_on = 0
        """Work after arriving at a step. It is counted apart, so that it never starves a later goal."""
        self._quiet_steps = _QUIET_STEPS
        self._usual = self._latest = self.walker.start(self.mocks.setting({}))
        """The start of a run with ordinary inputs, and the point at which the last goal was reached."""
        self._untried = {step for step, placed in program.placed.items() if not is_inert(placed.step)}
        self._after: dict[str, Checkpoint] = {}
        """The first point after each step that can change a run."""

    def run(self) -> None:
        if self._usual.run.status is None:
            self._run_on(self.walker.advance(self._usual, self.mocks.results({}), self.program.body), {})
        postponed: dict[object, Goal] = {}
        for goal in goals(self.program):
            missing = set(goal.marks) - self.walker.reached
            values = self._head_for(goal, missing)
            if values is None:
                continue
            if goal.place and can_fail(goal.place):
                self._wander(goal, missing)
            else:  # one walk serves `state.tries == 1`, `state.tries == 2` and so on
                alike = (*names_in(*goal.conditions), *(each.id for each in goal.reduces), repr(values))
                postponed.setdefault(alike, replace(goal, marks=[])).marks.extend(missing)
        for goal in postponed.values():
            self._wander(goal, set(goal.marks) - self.walker.reached)
        for placed in filter(can_fail, self.program.placed.values()):
            for point in self._after_losing_its_list(placed):
                self._wander(entering(placed), {placed.step.id}, point)

    @property
    def _spent(self) -> int:
        return self.walker.work + self.planner.work + self.mocks.work - self._running_on

    def _head_for(self, goal: Goal, missing: set[str]) -> Assignment | None:
        """Tries one iteration with values that meet the goal. Gives them back if steps are still missing."""
        if not missing or self._spent > self._effort or (values := self.planner.solve(goal)) is None:
            return None
        body, results = self.program.active_body_with(missing), self.mocks.results(values)
        origin = self._origin(values)
        # A goal often follows from the one before, as the phases of a job do.
        follows = self._latest is not origin and self._latest.setting == origin.setting
        for point in (origin, self._latest) if follows else (origin,):
            if missing and point.run.status is None:
                arrival = self.walker.advance(point, results, body)
                if self._arrive(arrival, missing, values) and arrival.run.status == "completed":
                    lasting = {**values, **self.planner.solve_short_of_exit(goal)}
                    self._run_on(self.walker.advance(point, self.mocks.results(lasting), body), lasting)
        return values if missing else None

    def _origin(self, values: Assignment) -> Checkpoint:
        setting = self.mocks.setting(values)
        return self._usual if setting == self._usual.setting else self.walker.start(setting)

    def _wander(self, goal: Goal, missing: set[str], start: Checkpoint | None = None) -> None:
        """Searches over several iterations. Depth first, so that a counter soon gets as high as it must."""
        if not missing or self._spent > self._effort:
            return
        body, upstream = self.program.active_body_with(missing), self.planner.upstream(goal)
        limit = min(self._spent + _EFFORT_A_GOAL + _EFFORT_A_STEP * len(body), self._effort)
        values, options = self.planner.branches(goal, upstream)
        readers = [compile_expression(Reference(name)) for name in upstream.names]
        pending = [point for point in [start or self._origin(values)] if point.run.status is None]
        earliest: dict[object, int] = {}
        while pending:
            point, branches = pending.pop(), []
            for results in (*self.planner.fitted(goal, values, point.run), *options):
                branch = self.walker.advance(point, results, body)
                self._arrive(branch, missing, values)
                if not missing or self._spent > limit:
                    self._press_on(point, options[0], missing, values)
                    return
                run = branch.run
                key = summary([read(run.scope) for read in readers])
                if run.status is None and run.iteration < earliest.get(key, run.iteration + 1):
                    earliest[key] = run.iteration
                    branches.append(branch)
            pending += reversed(branches)

    def _press_on(
        self, point: Checkpoint, results: StepResults, missing: set[str], values: Assignment
    ) -> None:
        """With no effort left for branching, the same results repeated may still get to a late iteration."""
        body = self.program.active_body_with(missing)
        limit = min(self._spent + _EFFORT_A_GOAL // 2, self._effort)
        while missing and point.run.status is None and self._spent <= limit:
            point = self.walker.advance(point, results, body)
            self._arrive(point, missing, values)

    def _arrive(self, point: Checkpoint, missing: set[str], values: Assignment) -> bool:
        """Ticks off what the iteration entered. If it first ran a step that can change a run, runs on."""
        if not missing.isdisjoint(point.run.entered):
            missing -= point.run.entered
            self._latest = point if point.run.status is None else self._latest
        if self._untried.isdisjoint(point.run.entered):
            return False
        self._run_on(point, values)
        return True

    def _run_on(self, point: Checkpoint, values: Assignment) -> None:
        """Repeats the last results, while they enter new steps or make the state grow ever faster."""
        body, results = self.program.active_body, point.results
        first_size, milestone, quiet = _size(point.run), 0, 0
        may_grow, work_before = False, self.walker.work
        while True:
            growth, new = _size(point.run) - first_size, self._untried & point.run.entered
            self._untried -= new
            results = point.results if new else results
            self._after |= dict.fromkeys(new, point)
            quiet = 0 if new else quiet + 1
            if growth > 1.5 * milestone:
                milestone, quiet = growth, 0
            may_grow = may_grow or any(can_grow(self.program.placed[step]) for step in new)
            patience = self._patience(may_grow, has_grown=milestone > 0)
            is_spent = self._running_on + self.walker.work - work_before > _MOST_RUNNING_ON
            if point.run.status or is_spent or quiet >= patience:
                break
            self._quiet_steps -= len(body)
            following = self.walker.advance(point, results, body)
            if may_grow and following.run.cap == "no_progress":
                detours = (
                    self.walker.advance(point, each, body) for each in self.planner.showing_progress(values)
                )
                following = next((each for each in detours if each.run.status is None), following)
            point = following
        self.walker.compare_without_restarts(point)
        self._running_on += self.walker.work - work_before

    def _patience(self, may_grow: bool, *, has_grown: bool) -> int:
        """How many iterations in a row may bring nothing new."""
        can_spare = self._quiet_steps > 0
        if may_grow:
            return _GROWING_ITERATIONS if has_grown or can_spare else _QUIET_ITERATIONS
        return _QUIET_ITERATIONS if can_spare else 0

    def _after_losing_its_list(self, placed: PlacedStep) -> Iterator[Checkpoint]:
        """A step that worked at first can crash once another has replaced the list that it uses."""
        for step_id in self.flow.spoilers(placed):
            point = self._after.get(step_id)
            if point and point.run.status is None:
                yield point


def _size(run: Run) -> int:
    return run.size + sum([len(value) for value in run.state.values() if type(value) is str])
