"""Fixtures: recorded effect results, and how a loop must end on them."""

import re
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, get_args

from msgspec import Meta, Struct, ValidationError, convert

from evolve.analysis.running.limits import measure
from evolve.analysis.running.program import Program
from evolve.analysis.running.run import Fault, Run, Status, World
from evolve.analysis.verification import fault_text
from evolve.spec import harnesses
from evolve.spec.model import AgentStep, EffectStep, LoopSpec
from evolve.spec.reading.builder import read_value
from evolve.spec.values import Value, json_round_trip
from evolve.spec.wording import one_of, quoted
from evolve.wording import counted

_SCENARIO_NAME = r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}"
_SHAPE = "a fixture is {scenario, inputs?, effect_results?, expect: {status, reason?, agent_calls}}"


class Expectation(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    status: Status
    reason: str | None = None
    """For the reader: it is not compared."""
    agent_calls: Annotated[int, Meta(ge=0)]


class Fixture(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    scenario: str
    inputs: dict[str, Any] = {}
    effect_results: tuple[Any, ...] = ()
    expect: Expectation


class FixtureRun(Struct, frozen=True):
    scenario: str
    passed: bool
    detail: str | None = None
    """Of a failure: what was expected, and what happened."""


class FixtureWorld(World):
    """Shell and http effects take the results in turn, the last one repeating."""

    def __init__(self, results: Sequence[Value]) -> None:
        self._results = [(result, measure(result)[1]) for result in results or [{}]]
        self._taken = 0
        self.agent_calls = 0

    def answer(self, run: Run, step: EffectStep) -> Value:
        if isinstance(step, AgentStep):
            if step.harness not in harnesses.BUILT_IN:
                raise Fault("unknown-harness", f"calls the unknown harness {quoted(step.harness)}", step.id)
            self.agent_calls += 1
            return {"result": "done", "usage": {"tokens": 10, "usd": 0.001}}
        result, work = self._results[min(self._taken, len(self._results) - 1)]
        self._taken += 1
        if not step.save:
            return result
        run.spend(work)
        return json_round_trip(result)


def read_fixture(content: bytes) -> Fixture:
    """From JSON or YAML. Raises ValueError with one line that says what to mend."""
    try:
        fixture = convert(read_value(content), Fixture)
    except ValidationError as error:
        raise ValueError(_mistake(str(error))) from None
    if not re.fullmatch(_SCENARIO_NAME, fixture.scenario):
        rule = "use up to 64 letters, digits, `.`, `_` and `-`, starting with a letter or a digit"
        raise ValueError(f"{quoted(fixture.scenario)} cannot name a scenario; {rule}")
    return fixture


def _mistake(error: str) -> str:
    """msgspec's message in a spec author's words."""
    problem, path = re.fullmatch(r"(?s)(.*?)(?: - at `\$\.([\w.]+)`)?", error).groups()  # type: ignore[union-attr]
    if path == "expect.status":
        return f"`expect.status` must be {one_of(get_args(Status))}"
    if path == "expect.agent_calls":
        return "`expect.agent_calls` must be a whole number, 0 or more"
    where = f"`{path}`" if path else "the file"
    if key := re.fullmatch(r"(?s)Object (contains unknown|missing required) field `(.*)`", problem):
        problem = f"has the unknown key {quoted(key[2])}" if "unknown" in key[1] else f"lacks `{key[2]}`"
    else:
        kinds = {"effect_results": "a list", "scenario": "text", "expect.reason": "text"}
        problem = f"must be {kinds.get(path, 'a mapping')}"
    return f"{where} {problem}; {_SHAPE}"


def replay(spec: LoopSpec, fixture: Fixture) -> FixtureRun:
    return replay_all(Program(spec), [fixture])[0]


def replay_all(program: Program, fixtures: Iterable[Fixture]) -> tuple[FixtureRun, ...]:
    """After a fixture that goes past a limit the rest fail unrun, so that the limit bounds them all."""
    replays = []
    exhausting = None
    for fixture in fixtures:
        if exhausting:
            replays.append(
                FixtureRun(fixture.scenario, False, f"not run, since `{exhausting}` went past a limit")
            )
            continue
        world = FixtureWorld(fixture.effect_results)
        run = program.finish(program.start(world, json_round_trip(fixture.inputs)), program.body)
        replays.append(_judged(fixture, run, world.agent_calls))
        if run.fault and run.fault.is_limit:
            exhausting = fixture.scenario
    return tuple(replays)


def _judged(fixture: Fixture, run: Run, agent_calls: int) -> FixtureRun:
    expected = fixture.expect
    gave_up = run.fault is not None and run.fault.is_limit
    if run.status == expected.status and agent_calls == expected.agent_calls and not gave_up:
        return FixtureRun(fixture.scenario, True)
    ending = "did not end" if gave_up else f"ended `{run.status}` with {counted(agent_calls, 'agent call')}"
    if run.fault:
        ending += f": {fault_text(run.fault, run.iteration)}"
    else:
        ending += f" after {counted(run.iteration, 'iteration')}" + (
            f", at the `{run.cap}` cap" if run.cap else ""
        )
    wanted = f"`{expected.status}` with {counted(expected.agent_calls, 'agent call')}"
    return FixtureRun(fixture.scenario, False, f"expected {wanted}, but it {ending}")
