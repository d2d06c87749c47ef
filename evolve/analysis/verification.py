"""Is a run bounded, deterministic and resume-stable under one scenario?"""

from msgspec import Struct

from evolve.analysis.failures import Failure, Way, fault_text
from evolve.analysis.running.program import Program
from evolve.analysis.running.run import Fault, Run
from evolve.analysis.scenarios import Scenario, ScenarioWorld
from evolve.analysis.wording import shown
from evolve.spec.values import UNDEFINED, same_json
from evolve.spec.wording import quoted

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
