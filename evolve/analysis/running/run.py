"""One run: its state, what it has used up, and how it ended."""

from typing import Literal

from evolve.analysis.running.limits import MAX_ITERATION_WORK, MAX_SIZE, is_bulky, max_run_work, measure
from evolve.spec.model import BreakpointStep, EffectStep
from evolve.spec.values import UNDEFINED, Value, json_round_trip
from evolve.spec.wording import described, quoted

Status = Literal["completed", "failed", "stopped", "paused", "waiting"]
FaultWay = Literal["not-iterable", "not-a-list", "unknown-harness", "never-wakes", "work-limit", "size-limit"]


class Fault(Exception):
    """The run cannot go on, and not because of its exit or a cap."""

    def __init__(self, way: FaultWay, problem: str, step: str | None = None) -> None:
        super().__init__(problem)
        self.way = way
        self.step = step

    @property
    def is_limit(self) -> bool:
        """Whether we gave up, rather than the loop."""
        return self.way in ("work-limit", "size-limit")


class Capped(Exception):
    """A cap was reached. The message is its reason."""


class World:
    """All that is outside the loop. Here effects give `{}`, people approve and the clock stands still."""

    def answer(self, run: "Run", step: EffectStep) -> Value:
        """The effect's result, which the run may change, so never the same object twice."""
        return {}

    def approve(self, run: "Run", step: BreakpointStep) -> None:
        pass

    def sleep(self, run: "Run", milliseconds: float) -> None:
        pass

    def keep(self, run: "Run") -> None:
        """The state is stored, at the end of an iteration."""


class Run:
    def __init__(self, world: World, scope: dict[str, Value], busy_steps: int) -> None:
        self.world = world
        self.state: dict[str, Value] = {}
        self.scope = {**scope, "state": self.state, "iteration": 0}
        self.iteration = 0
        self.tokens = self.usd = self.elapsed = 0.0
        self.fingerprint: str | None = None
        self.repeats = 0

        self.status: Status | None = None
        """None while there is another iteration to run."""
        self.cap: str | None = None
        self.fault: Fault | None = None

        self.work = 0
        self._busy_steps = busy_steps
        self._work_limit = MAX_ITERATION_WORK
        self.size = 0
        self.sizes: dict[str, int] = {}
        """Of the variables that hold a bulky value."""
        self.unstored: set[str] = set()
        """Variables that JSON may not give back as they are, such as NaN or two names for one list."""
        self.at_risk: dict[str, str] = {}
        """Each variable that was ever unstored, with the step that made it so."""
        self.entered: set[str] = set()
        """Ids of the steps that ran, and a `woke` mark for each `sleep until` that was passed."""

    def spend(self, work: int) -> None:
        self.work += work
        if self.work > self._work_limit:
            limit = f"{self._work_limit:,} operations a run"
            if self._work_limit < max_run_work(self._busy_steps, self.iteration):
                limit = f"{MAX_ITERATION_WORK:,} operations an iteration"
            raise Fault("work-limit", f"goes past the work limit of {limit}")

    def store(self, variable: str, value: Value) -> None:
        self.state[variable] = value
        if variable in self.sizes:
            self.size -= self.sizes.pop(variable)
        if is_bulky(value):
            self._count(variable, value)

    def append(self, variable: str, value: Value) -> None:
        target = self.state[variable]
        if type(target) is not list:
            raise Fault(
                "not-a-list", f"appends to {quoted(variable)}, which is {described(target)}, not a list"
            )
        target.append(value)
        self._count(variable, value)

    def _count(self, variable: str, value: Value) -> None:
        size, work = measure(value)
        self.spend(3 * work)  # it was copied on its way here, and a restart may copy it again
        self.sizes[variable] = self.sizes.get(variable, 0) + size
        self.size += size
        if self.size > MAX_SIZE:
            raise Fault("size-limit", f"grows the state past the size limit of {MAX_SIZE:,} characters")

    def risk(self, variable: str, step_id: str) -> None:
        """Notes a value that a restart may change. Only `save` and `incr` can make one."""
        self.unstored.add(variable)
        self.at_risk[variable] = step_id

    def end_iteration(self, fingerprint: str | None) -> None:
        if fingerprint is not None:
            self.repeats = self.repeats + 1 if fingerprint == self.fingerprint else 0
            self.fingerprint = fingerprint
        self.world.keep(self)
        self.iteration = self.scope["iteration"] = self.iteration + 1
        self._work_limit = min(self.work + MAX_ITERATION_WORK, max_run_work(self._busy_steps, self.iteration))

    def restart(self) -> None:
        """Goes on from the stored JSON. The journal also restores the counts and the last fingerprint."""
        for variable in self.unstored:
            stored = json_round_trip({variable: self.state[variable]})
            self.state[variable] = stored.get(variable, UNDEFINED)
        self.unstored.clear()

    def stored_state(self) -> dict[str, Value]:
        stored: dict[str, Value] = json_round_trip(self.state)
        return stored

    def fork(self) -> "Run":
        """A copy of a run that has just restarted, which has entered no step yet."""
        fork = Run.__new__(Run)
        fork.__dict__.update(self.__dict__)
        fork.state, fork.sizes, fork.at_risk = self.state.copy(), self.sizes.copy(), self.at_risk.copy()
        fork.unstored, fork.entered = set(), set()
        fork.scope = {**self.scope, "state": fork.state}
        for variable in self.sizes:
            if type(value := self.state[variable]) is list:  # all that `append` can change after a restart
                fork.state[variable] = value.copy()
        return fork
