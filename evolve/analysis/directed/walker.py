"""Runs that branch: each iteration starts from a copy, and ends with a restart."""

from msgspec import Struct
from msgspec.structs import replace

from evolve.analysis.directed.goals import stalled
from evolve.analysis.failures import Failure
from evolve.analysis.running.program import Program
from evolve.analysis.running.run import Run
from evolve.analysis.running.steps import Body
from evolve.analysis.scenarios import Scenario, ScenarioWorld, Turn
from evolve.analysis.verification import fault_failure, verify

_ITERATION_WORK = 60
_SIZE_AN_OPERATION = 16
"""A copy of the state may be kept, so this bounds memory too."""


class Trail(Struct, frozen=True):
    """An iteration, and those before it."""

    turn: Turn
    entered: set[str]
    before: "Trail | None"


class Point(Struct, frozen=True):
    """A run after some iterations, and how it got there."""

    run: Run
    setting: Scenario
    trail: Trail | None = None

    @property
    def turn(self) -> Turn:
        return self.trail.turn if self.trail else {}

    def iterations(self) -> list[Trail]:
        iterations, trail = [], self.trail
        while trail:
            iterations.append(trail)
            trail = trail.before
        return iterations[::-1]

    def scenario(self, *, only_used: bool) -> Scenario:
        turns = [
            {step: result for step, result in each.turn.items() if step in each.entered or not only_used}
            for each in self.iterations()
        ]
        return replace(self.setting, turns=tuple(turns or [{}]))


class Walker:
    def __init__(self, program: Program) -> None:
        self._program = program
        self.work = 0
        self.reached: set[str] = set()
        self.failures: dict[tuple[str | None, str], tuple[Failure, Point]] = {}
        """The first for each step and way."""
        self._faults: set[tuple[str | None, str]] = set()

    def start(self, setting: Scenario) -> Point:
        run = self._program.start(ScenarioWorld(({},)), setting.inputs, setting.env)
        self.work += len(run.state) + len(run.scope["inputs"])
        return self._noted(Point(run, setting), run.work)

    def advance(self, point: Point, turn: Turn, body: Body) -> Point:
        run = point.run.fork()
        run.world = ScenarioWorld((turn,))
        self._program.iterate(run, body, restart=True)
        trail = Trail(turn, run.entered, point.trail)
        return self._noted(Point(run, point.setting, trail), run.work - point.run.work)

    def compare_without_restarts(self, point: Point) -> None:
        """Unless a value was at risk, the restarts changed nothing and there is nothing to compare."""
        if any((step, "resume-unstable") not in self.failures for step in point.run.at_risk.values()):
            self._verify(point)

    def _noted(self, point: Point, work: int) -> Point:
        run, fault = point.run, point.run.fault
        self.work += work + _ITERATION_WORK + len(run.state) // 4 + run.size // _SIZE_AN_OPERATION
        if fault and fault.way == "never-wakes":
            run.entered.add(stalled(str(fault.step)))
        self.reached |= run.entered
        if fault and (fault.step, fault.way) not in self._faults:
            self._faults.add((fault.step, fault.way))
            if run.at_risk:
                self._verify(point)
            else:
                scenario = point.scenario(only_used=True)
                self._record(fault_failure(self._program, fault, run.iteration, scenario), point)
        return point

    def _verify(self, point: Point) -> None:
        verdict = verify(self._program, point.scenario(only_used=False))
        self.work += verdict.work
        for failure in verdict.failures:
            self._record(failure, point)

    def _record(self, failure: Failure, point: Point) -> None:
        self.failures.setdefault((failure.step, failure.way), (failure, point))
