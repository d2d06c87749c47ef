"""What a dry run is given: inputs, env, and each step's result in each iteration."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from msgspec import Struct

from evolve.analysis.running.run import Run, World
from evolve.analysis.wording import shown
from evolve.spec.model import EffectStep
from evolve.spec.values import Value, json_round_trip
from evolve.spec.wording import shortened

StepResults = Mapping[str, Value]
"""One iteration's results by step id. A step that is left out gives `{}`."""

_MOST_SHOWN = 6


class Scenario(Struct, frozen=True):
    inputs: dict[str, Value] = {}
    """They go over the dry run's."""
    env: dict[str, str] = {}
    iterations: tuple[StepResults, ...] = ({},)
    """The last one repeats."""


class ScenarioWorld(World):
    """Every harness is mocked, and time is virtual."""

    def __init__(self, iterations: Sequence[StepResults]) -> None:
        self.iterations = iterations

    def answer(self, run: Run, step: EffectStep) -> Value:
        if not step.save:
            return {}
        results = self.iterations[run.iteration if run.iteration < len(self.iterations) else -1]
        return json_round_trip(results[step.id]) if step.id in results else {}

    def sleep(self, run: Run, milliseconds: float) -> None:
        run.elapsed += milliseconds


def witness(scenario: Scenario) -> str:
    """The scenario in one bounded line. Iterations count from 0, as `iteration` does."""
    given = [f"inputs.{shortened(name)} = {shown(value)}" for name, value in scenario.inputs.items()]
    given += [f"env.{shortened(name)} = {shown(value)}" for name, value in scenario.env.items()]
    stretches, first = [], 0
    for results, repeats in groupby(scenario.iterations):
        last = first + len(list(repeats)) - 1
        answers = [f"{shortened(step)} gives {shown(result)}" for step, result in results.items()]
        if len(scenario.iterations) == last + 1 - first:
            when = ""
        else:
            when = f"iteration {first}: " if first == last else f"iterations {first} to {last}: "
        stretches.append(when + (", ".join(_ends(answers)) or "every effect gives {}"))
        first = last + 1
    return "; ".join(_ends(given) + _ends(stretches))


def _ends(pieces: list[str]) -> list[str]:
    half = _MOST_SHOWN // 2
    return pieces if len(pieces) <= _MOST_SHOWN else [*pieces[:half], "…", *pieces[-half:]]
