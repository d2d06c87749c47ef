"""Is a run bounded, deterministic and resume-stable under one scenario? If not, how does it fail?"""

from typing import Literal

from msgspec import Struct

from evolve.analysis.running.program import Program
from evolve.analysis.running.run import Fault, FaultWay, Run
from evolve.analysis.scenarios import Scenario, ScenarioWorld, witness
from evolve.analysis.wording import shown
from evolve.spec.paths import Path
from evolve.spec.values import UNDEFINED, same_json
from evolve.spec.wording import quoted

Way = FaultWay | Literal["resume-unstable", "nondeterministic"]

_HELP: dict[Way, str] = {
    "not-iterable": "reduce a list, and guard the step if the list can be missing",
    "not-a-list": "keep a list in the variable: `save` and `set` can replace it with anything",
    "unknown-harness": "name a built-in harness",
    "never-wakes": "poll instead: `sleep` for a time, and let the next iteration check again",
    "work-limit": "nest fewer reduces, and let a result say when to stop appending to a reduced list",
    "size-limit": "keep what grows in a file, and only its name in the state",
    "resume-unstable": "a restart turns NaN into null and copies shared lists: "
    "`incr` only what holds a number, and `save` a list or a mapping into one variable",
    "nondeterministic": "the same results must lead to the same end",
}


class Failure(Struct, frozen=True):
    way: Way
    step: str | None
    """Its id, or None for the loop as a whole."""
    path: Path
    message: str
    scenario: Scenario
    """Verifying it fails at this step in this way."""
    assumption: str | None = None
    """What it rests on that a real run may never meet. Such a failure is only worth a warning."""

    @property
    def help(self) -> str:
        return _HELP[self.way]

    @property
    def witness(self) -> str:
        return witness(self.scenario)


def fault_text(fault: Fault, iteration: int) -> str:
    subject = "the loop" if fault.step is None else f"step {quoted(fault.step)}"
    return f"in iteration {iteration}, {subject} {fault}"


BASELINE = Scenario()
"""Every effect gives `{}`."""


class Verification(Struct, frozen=True):
    bounded: bool
    deterministic: bool
    resume_stable: bool
    failures: tuple[Failure, ...]
    work: int
    gave_up: bool = False
    """A limit stopped the run, so none of the three was shown."""


def verify(program: Program, scenario: Scenario = BASELINE) -> Verification:
    def run(*, restart: bool) -> Run:
        started = program.start(ScenarioWorld(scenario.iterations), scenario.inputs, scenario.env)
        return program.finish(started, program.active_body, restart=restart)

    def failure(way: Way, step: str | None, message: str) -> Failure:
        return Failure(way, step, program.path_of(step), message, scenario)

    first = run(restart=False)
    failures = [fault_failure(program, first.fault, first.iteration, scenario)] if first.fault else []
    if first.fault and first.fault.is_limit:
        return Verification(False, False, False, tuple(failures), first.work, gave_up=True)

    restarted = run(restart=True)
    deterministic = resume_stable = True
    if difference := _difference(first, restarted):
        # Either restarts or chance made the difference. A third run, without restarts, tells which.
        resume_stable = False
        message = f"restarts change how the run ends: {difference}"
        failures.append(failure("resume-unstable", _to_blame(first, restarted), message))
        if difference := _difference(first, run(restart=False)):
            deterministic = False
            failures.append(failure("nondeterministic", None, f"a second run ends otherwise: {difference}"))
    work = first.work + restarted.work + first.work * (not resume_stable)
    return Verification(first.fault is None, deterministic, resume_stable, tuple(failures), work)


def fault_failure(program: Program, fault: Fault, iteration: int, scenario: Scenario) -> Failure:
    return Failure(fault.way, fault.step, program.path_of(fault.step), fault_text(fault, iteration), scenario)


def _difference(first: Run, second: Run) -> str | None:
    if first.status != second.status:
        return f"`{second.status}` instead of `{first.status}`"
    before, after = first.stored_state(), second.stored_state()
    for variable in first.state:
        if not same_json(before.get(variable, UNDEFINED), after.get(variable, UNDEFINED)):
            values = shown(second.state[variable]), shown(first.state[variable])
            return f"{quoted(variable)} is {values[0]} instead of {values[1]}"
    return None


def _to_blame(first: Run, second: Run) -> str | None:
    """The step that left a value which restarts change, preferring one that ended up different."""
    at_risk = first.at_risk | second.at_risk
    changed = (name for name in at_risk if not same_json(first.state[name], second.state[name]))
    variable = next(changed, None) or next(iter(at_risk), None)
    return at_risk[variable] if variable else None
