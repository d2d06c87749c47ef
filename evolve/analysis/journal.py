"""The journal events that Loopy's runtime writes for a run, from the same interpreter."""

import json
from collections.abc import Mapping, Sequence

from msgspec import Struct

from evolve.analysis.fixtures import FixtureWorld
from evolve.analysis.running.metering import metered_template
from evolve.analysis.running.program import Program
from evolve.analysis.running.run import Run, Status
from evolve.spec.model import AgentStep, BreakpointStep, EffectStep, LoopSpec, Request, ShellStep
from evolve.spec.values import UNDEFINED, Value, json_round_trip, plain_number

JournalEvent = tuple[str, dict[str, Value]]
"""Its `type` and its `data`."""


class Trace(Struct, frozen=True):
    """All but `events` is what `meta.json` says. `waiting` is also the status of a run between iterations."""

    events: tuple[JournalEvent, ...]
    status: Status
    iteration: int
    tokens: float
    usd: float


def trace(
    spec: LoopSpec,
    effect_results: Sequence[Value],
    inputs: Mapping[str, Value] | None = None,
    *,
    iterations: int | None = None,
    now: int = 0,
) -> Trace:
    """A run under a fixture's rules, cut short after `iterations`. The clock stands still at `now`."""
    program, world = Program(spec), _Journal(effect_results, now)
    run = program.start(world, inputs)
    initial = json_round_trip({name: variable.init for name, variable in spec.state.vars.items()})
    world.events.insert(0, ("run_start", {"loopId": spec.id, "baseState": initial}))
    while run.status is None and run.iteration != iterations:
        program.iterate(run, program.body)
    events = (*world.events, *_ending(spec, run))
    return Trace(events, run.status or "waiting", run.iteration, plain_number(run.tokens), run.usd)


def _ending(spec: LoopSpec, run: Run) -> list[JournalEvent]:
    if run.cap:
        return [("cap", {"reason": run.cap, "action": spec.caps.on_cap_exceeded})]
    if run.status == "failed":
        return [("failed", {"iteration": run.iteration, "error": str(run.fault)})]
    if run.status == "waiting":
        return [("parked", {"iteration": run.iteration})]
    return [("terminated", {"iteration": run.iteration})] if run.status else []


class _Journal(FixtureWorld):
    def __init__(self, results: Sequence[Value], now: int) -> None:
        super().__init__(results)
        self.events: list[JournalEvent] = []
        self._now = now
        self._position = 0

    def answer(self, run: Run, step: EffectStep) -> Value:
        result = super().answer(run, step)
        identity, details = _described(step, run)
        text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
        effect = self._effect(run, step.kind) | {"identity": text}
        usage = {"usage": result["usage"]} if isinstance(step, AgentStep) else {}
        self._write("effect", effect | {"status": "pending", **details})
        self._write("effect", effect | {"status": "done", **details, "result": result, **usage})
        return result

    def approve(self, run: Run, step: BreakpointStep) -> None:
        asked = {"ask": _rendered(step.ask, run), "strategy": step.strategy, "result": {"approved": True}}
        self._write("effect", self._effect(run, "breakpoint") | asked)

    def sleep(self, run: Run, milliseconds: float) -> None:
        self._write("effect", self._effect(run, "sleep") | {"wakeAt": self._now + milliseconds})

    def keep(self, run: Run) -> None:
        fingerprint = UNDEFINED if run.fingerprint is None else run.fingerprint
        self._write("iteration_snapshot", {"iteration": run.iteration, "state": run.state, "fp": fingerprint})
        self._position = 0

    def _effect(self, run: Run, kind: str) -> dict[str, Value]:
        self._position += 1
        return {"iteration": run.iteration, "seq": self._position - 1, "kind": kind}

    def _write(self, kind: str, data: dict[str, Value]) -> None:
        self.events.append((kind, json_round_trip(data)))


def _described(step: EffectStep, run: Run) -> tuple[dict[str, Value], dict[str, Value]]:
    """What a resumed run must find unchanged, and what the event shows besides."""
    if isinstance(step, AgentStep):
        tools = {"tools": list(step.allowed_tools)} if step.allowed_tools else {}
        return {"harness": step.harness, "prompt": _rendered(step.prompt, run), **tools}, {
            "harness": step.harness
        }
    if isinstance(step, ShellStep):
        args = {} if step.args is None else {"args": [_rendered(each, run) for each in step.args]}
        command = {"cmd": _rendered(step.cmd, run), **args}
        return command, command
    request = _request(step.request, run)
    return request, {"req": request}


def _request(request: Request, run: Run) -> dict[str, Value]:
    headers = {name: _rendered(value, run) for name, value in request.headers.items()} or UNDEFINED
    parts = {"method": request.method, "url": _rendered(request.url, run), "headers": headers}
    sent: dict[str, Value] = json_round_trip(parts | {"body": _rendered(request.body, run)})
    return sent


def _rendered(value: Value, run: Run) -> Value:
    return metered_template(value)(run) if isinstance(value, str) else value
