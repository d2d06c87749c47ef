"""How verification can fail."""

from typing import Literal

from msgspec import Struct

from evolve.analysis.running.run import Fault, FaultWay
from evolve.analysis.scenarios import Scenario, witness
from evolve.spec.paths import Path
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
