"""A spec that can be run any number of times. Each step is compiled once, when first needed."""

from collections.abc import Iterable, Mapping
from functools import cached_property

from msgspec.structs import asdict

from evolve.analysis.running.limits import MAX_ITERATIONS
from evolve.analysis.running.metering import metered_condition, metered_fingerprint
from evolve.analysis.running.run import Capped, Fault, Run, Status, World
from evolve.analysis.running.steps import Body, CompiledStep, StepCompiler, is_inert, run_body
from evolve.spec.model import (
    AgentStep,
    EffectStep,
    ExitAction,
    HttpStep,
    Input,
    LoopSpec,
    ShellStep,
)
from evolve.spec.paths import Path
from evolve.spec.values import UNDEFINED, Value, json_round_trip, truthy
from evolve.spec.walks import PlacedStep, steps

EXIT_STEP = "(exit action)"
"""Stands where a step's id would. No step can have it."""

_CAP_STATUS: dict[str, Status] = {"fail": "failed", "exit-clean": "stopped", "breakpoint": "paused"}
_STAND_INS: dict[str, Value] = {"int": 0, "number": 0, "boolean": False, "list": [], "json": []}


class Program:
    def __init__(self, spec: LoopSpec) -> None:
        self.spec = spec
        self._compiler = StepCompiler(spec)
        self._steps = self._compiler.with_approvals(spec.body, ends_iteration=True)
        self._compiled_steps: list[CompiledStep | None] = [None] * len(self._steps)
        self._until = metered_condition(spec.terminate.until)
        self._on_exit = _exit_step(spec.terminate.on_exit) if spec.terminate.on_exit else None
        no_progress = spec.caps.no_progress
        self._fingerprint = metered_fingerprint(no_progress.fingerprint) if no_progress else None
        self._max_iterations = min(spec.caps.max_iterations, MAX_ITERATIONS)
        self._busy_steps = sum(bool(each.reduces) or not is_inert(each.step) for each in steps(spec))
        self._inputs = {name: json_round_trip(_dry_input(each)) for name, each in spec.inputs.items()}
        self.meta = {key: text for key, text in asdict(spec.meta).items() if text is not None}

    @cached_property
    def placed(self) -> dict[str, PlacedStep]:
        return {each.step.id: each for each in steps(self.spec)}

    @cached_property
    def body(self) -> Body:
        return [self._compiled(index) for index in range(len(self._steps))]

    @cached_property
    def active_body(self) -> Body:
        """Without the steps that change nothing. It ends as `body` does, unless results are taken in turn."""
        return list(self._active.values())

    @cached_property
    def _active(self) -> dict[int, CompiledStep]:
        return {index: self._compiled(index) for index, step in enumerate(self._steps) if not is_inert(step)}

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {step.id: index for index, step in enumerate(self._steps)}

    def active_body_with(self, step_ids: Iterable[str]) -> Body:
        positions = {self._positions[each] for each in step_ids if each in self._positions}
        return [self._compiled(index) for index in sorted(positions.union(self._active))]

    def _compiled(self, index: int) -> CompiledStep:
        if (compiled := self._compiled_steps[index]) is None:
            compiled = self._compiled_steps[index] = self._compiler.compile(self._steps[index])
        return compiled

    def path_of(self, step_id: str | None) -> Path:
        return ("body",) if step_id is None else self.placed[step_id].path

    def start(
        self, world: World, inputs: Mapping[str, Value] | None = None, env: Mapping[str, str] | None = None
    ) -> Run:
        """A run before its first iteration, which may have ended already."""
        given = {**self._inputs, **(inputs or {})}
        run = Run(world, {"inputs": given, "env": dict(env or {}), "meta": self.meta}, self._busy_steps)
        try:
            for name, variable in self.spec.state.vars.items():
                run.store(name, UNDEFINED if variable.init is UNDEFINED else json_round_trip(variable.init))
            self._stop_if_done(run)
        except (Capped, Fault) as stop:
            self._stop(run, stop)
        return run

    def iterate(self, run: Run, body: Body, *, restart: bool = False) -> None:
        try:
            run_body(run, body)
            run.end_iteration(self._fingerprint(run) if self._fingerprint else None)
            if restart:
                run.restart()
            self._stop_if_done(run)
        except (Capped, Fault) as stop:
            self._stop(run, stop)

    def finish(self, run: Run, body: Body, *, restart: bool = False) -> Run:
        while run.status is None:
            self.iterate(run, body, restart=restart)
        return run

    def _stop_if_done(self, run: Run) -> None:
        if truthy(self._until(run)):
            if self._on_exit:
                run.entered.add(EXIT_STEP)
                run.world.answer(run, self._on_exit)
            run.status = "completed"
            return
        if run.iteration >= self._max_iterations:
            raise Capped("max_iterations")
        self._compiler.check_budgets(run)
        no_progress = self.spec.caps.no_progress
        if no_progress and run.repeats >= no_progress.max_repeats:
            raise Capped("no_progress")

    def _stop(self, run: Run, stop: Capped | Fault) -> None:
        if isinstance(stop, Capped):
            run.status, run.cap = _CAP_STATUS[self.spec.caps.on_cap_exceeded], str(stop)
        else:
            run.status = "waiting" if stop.way == "never-wakes" else "failed"
            run.fault = stop.with_traceback(None)  # its frames would keep the state alive in a cycle


def _dry_input(declared: Input) -> Value:
    return _STAND_INS.get(declared.type, "x") if declared.default is UNDEFINED else declared.default


def _exit_step(action: ExitAction) -> EffectStep:
    if action.kind == "agent":
        return AgentStep(id=EXIT_STEP, harness=action.harness, prompt=action.prompt or "")
    if action.kind == "http" and action.request:
        return HttpStep(id=EXIT_STEP, request=action.request, envelope=action.envelope)
    return ShellStep(id=EXIT_STEP, cmd=action.cmd or "")
