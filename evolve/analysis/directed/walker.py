"""Runs that branch: each iteration starts from a copy, and ends with a restart."""

from msgspec import Struct
from msgspec.structs import replace

from evolve.analysis.directed.goals import stalled
from evolve.analysis.running.program import Program
from evolve.analysis.running.run import Run
from evolve.analysis.running.steps import Body
from evolve.analysis.scenarios import Scenario, ScenarioWorld, StepResults
from evolve.analysis.verification import Failure, fault_failure, verify

_ITERATION_WORK = 60
_SIZE_AN_OPERATION = 16
"""Each checkpoint copies the state, so charging for its size bounds memory too."""


class Iteration(Struct, frozen=True):
    """Its results, the steps that it entered, and the iteration before it."""

    results: StepResults
    entered: set[str]
    before: "Iteration | None"


class Checkpoint(Struct, frozen=True):
    """A run after some iterations, and how it got there."""

    run: Run
    setting: Scenario
    """The inputs and env."""
    last: Iteration | None = None

    @property
    def results(self) -> StepResults:
        return self.last.results if self.last else {}

    def iterations(self) -> list[Iteration]:
        iterations, iteration = [], self.last
        while iteration:
            iterations.append(iteration)
            iteration = iteration.before
        return iterations[::-1]

    def scenario(self, *, only_used: bool) -> Scenario:
        iterations = [
            {step: result for step, result in each.results.items() if step in each.entered or not only_used}
            for each in self.iterations()
        ]
        return replace(self.setting, iterations=tuple(iterations or [{}]))


class Walker:
    def __init__(self, program: Program) -> None:
        self._program = program
        self.work = 0
        self.reached: set[str] = set()
        self.failures: dict[tuple[str | None, str], tuple[Failure, Checkpoint]] = {}
        """The first failure of each kind at each step."""
        self._faults: set[tuple[str | None, str]] = set()

    def start(self, setting: Scenario) -> Checkpoint:
        run = self._program.start(ScenarioWorld(({},)), setting.inputs, setting.env)
        self.work += len(run.state) + len(run.scope["inputs"])
        return self._noted(Checkpoint(run, setting), run.work)

    def advance(self, point: Checkpoint, results: StepResults, body: Body) -> Checkpoint:
        run = point.run.fork()
        run.world = ScenarioWorld((results,))
        self._program.iterate(run, body, restart=True)
        iteration = Iteration(results, run.entered, point.last)
        return self._noted(Checkpoint(run, point.setting, iteration), run.work - point.run.work)

    def compare_without_restarts(self, point: Checkpoint) -> None:
        """Only a value that JSON does not give back as it was can make restarts matter."""
        if any((step, "resume-unstable") not in self.failures for step in point.run.at_risk.values()):
            self._verify(point)

    def _noted(self, point: Checkpoint, work: int) -> Checkpoint:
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

    def _verify(self, point: Checkpoint) -> None:
        verification = verify(self._program, point.scenario(only_used=False))
        self.work += verification.work
        for failure in verification.failures:
            self._record(failure, point)

    def _record(self, failure: Failure, point: Checkpoint) -> None:
        self.failures.setdefault((failure.step, failure.way), (failure, point))
