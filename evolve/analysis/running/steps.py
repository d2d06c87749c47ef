"""Steps, compiled to closures."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec import Struct

from evolve.analysis.running.metering import Metered, metered_condition
from evolve.analysis.running.run import Capped, Fault, Run
from evolve.analysis.running.writes import Perform, compile_on_done, compile_save
from evolve.spec.durations import duration_ms
from evolve.spec.members import member
from evolve.spec.model import (
    AgentStep,
    BreakpointStep,
    EffectStep,
    HttpStep,
    LoopSpec,
    OnDone,
    ReduceStep,
    ShellStep,
    SleepStep,
    Step,
)
from evolve.spec.values import Value, is_number, truthy
from evolve.spec.wording import described, quoted

CompiledStep = tuple[str, Metered | None, Perform]
"""Its id, its `when`, and what it does."""
Body = Sequence[CompiledStep]

_STEP_WORK = 3
_WRITE_WORK = 5
_NOTHING_DONE = OnDone()


def woke(step_id: str) -> str:
    return f"{step_id} (woke)"


def run_body(run: Run, body: Body) -> None:
    run.spend(_STEP_WORK + len(body))
    for step_id, guard, act in body:
        try:
            if guard is None or (holds := guard(run)) is True or (holds is not False and truthy(holds)):
                run.entered.add(step_id)
                run.work += _STEP_WORK
                act(run)
        except Fault as fault:
            # Which inner step runs out of work is chance: the cause is the reduce around it.
            if fault.step is None or fault.way == "work-limit":
                fault.step = step_id or None
            raise


class StepCompiler:
    def __init__(self, spec: LoopSpec) -> None:
        budget = spec.caps.budget
        self._tokens, self._usd = budget.tokens, budget.usd
        self._wallclock = duration_ms(budget.wallclock) if budget.wallclock else None
        self._approvals: dict[str | None, list[Step]] = defaultdict(list)
        for gate in spec.gates:
            asking = BreakpointStep(id="", when=gate.when, ask=gate.ask, strategy=gate.strategy)
            self._approvals[gate.after].append(asking)

    def check_budgets(self, run: Run) -> None:
        if self._tokens is not None and run.tokens >= self._tokens:
            raise Capped("token-budget")
        if self._usd is not None and run.usd >= self._usd:
            raise Capped("usd-budget")
        if self._wallclock is not None and run.elapsed >= self._wallclock:
            raise Capped("wallclock-budget")

    def with_approvals(self, steps: Iterable[Step], *, ends_iteration: bool = False) -> list[Step]:
        """The steps, with each `gates` entry among them as a breakpoint that has no id."""
        placed = [each for step in steps for each in (step, *self._approvals.get(step.id, ()))]
        return placed + self._approvals.get(None, []) if ends_iteration else placed

    def compile(self, step: Step) -> CompiledStep:
        return step.id, metered_condition(step.when) if step.when else None, self._action(step)

    def _action(self, step: Step) -> Perform:
        if isinstance(step, BreakpointStep):
            return lambda run: run.world.approve(run, step)
        if isinstance(step, ReduceStep):
            return self._reduce(step)
        if not isinstance(step, SleepStep):
            return self._effect(step)
        if step.until is not None:
            return _sleep_until(step.id, step.until, metered_condition(step.until))
        milliseconds = duration_ms(step.duration or "")
        return lambda run: run.world.sleep(run, milliseconds)

    def _reduce(self, step: ReduceStep) -> Perform:
        over, alias = metered_condition(step.over), step.alias
        body = [self.compile(inner) for inner in self.with_approvals(step.body)]

        def reduce(run: Run) -> None:
            run.work += _WRITE_WORK
            items = over(run)
            if type(items) is not list and type(items) is not str:
                problem = f"reduces {quoted(step.over)}, which is {described(items)}, not a list or text"
                raise Fault("not-iterable", problem)
            outer = run.scope.get(alias)
            for run.scope[alias] in items:
                run_body(run, body)
            run.scope[alias] = outer

        return reduce

    def _effect(self, step: EffectStep) -> Perform:
        if is_inert(step):
            return _InertEffect(step)
        is_agent = isinstance(step, AgentStep)
        save = compile_save(step) if step.save else None
        writes = list(compile_on_done(step.id, step.on_done))
        work = _WRITE_WORK * (is_agent + len(writes)) + sum(
            _WRITE_WORK + len(path) // 8 for path in step.save.values()
        )

        def effect(run: Run) -> None:
            run.work += work
            result = run.world.answer(run, step)
            if is_agent:
                _add_usage(run, result)
                self.check_budgets(run)
            if save:
                save(run, result)
            for write in writes:
                write(run)

        return effect


def is_inert(step: Step) -> bool:
    """Whether the step leaves the state, the clock and the budgets alone, and cannot fail."""
    if isinstance(step, ShellStep | HttpStep):
        return not step.save and step.on_done == _NOTHING_DONE
    return isinstance(step, BreakpointStep)


class _InertEffect(Struct, frozen=True):
    """A sixth of the size of a closure, which counts in a spec of thousands of plain commands."""

    step: EffectStep

    def __call__(self, run: Run) -> None:
        run.world.answer(run, self.step)


def _sleep_until(step_id: str, text: str, until: Metered) -> Perform:
    passed = woke(step_id)

    def sleep(run: Run) -> None:
        if not truthy(until(run)):
            raise Fault(
                "never-wakes", f"waits for {quoted(text)}, which is false and stays so while it waits"
            )
        run.entered.add(passed)

    return sleep


def _add_usage(run: Run, result: Value) -> None:
    if result and (usage := member(result, "usage")):
        tokens, usd = member(usage, "tokens"), member(usage, "usd")
        run.tokens += tokens if is_number(tokens) else 0
        run.usd += usd if is_number(usd) else 0
