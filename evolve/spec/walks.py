"""The three walks over a spec: its steps, its expressions and the writers of its variables."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct, json
from msgspec.structs import replace

from evolve.spec.expressions.parser import parse_condition, parse_template
from evolve.spec.expressions.tree import Reference, Template, references
from evolve.spec.model import (
    NO_TERMINATE,
    AgentStep,
    BaseEffectStep,
    BreakpointStep,
    ExitAction,
    HttpHook,
    HttpStep,
    LoopSpec,
    ReduceStep,
    Request,
    ShellHook,
    ShellStep,
    SleepStep,
    Step,
)
from evolve.spec.paths import Path
from evolve.spec.values import Value

Place = Literal[
    "when", "until", "wake", "over", "fingerprint",
    "prompt", "command", "argument", "url", "header", "body", "ask", "state",
]  # fmt: skip
"""`wake` is a sleep's `until`, `argument` one of `args`, and `state` a value of `set` or `append`."""
CONDITION_PLACES = ("when", "until", "wake", "over", "fingerprint")
UNTIL_PATH: Path = ("terminate", "until")
EXIT_PATH: Path = ("terminate", "on_exit")
HOOK_PATH: Path = ("observe", "hooks", "completed")

Action = AgentStep | ShellStep | HttpStep | ExitAction | ShellHook | HttpHook


class PlacedStep(Struct, frozen=True):
    step: Step
    path: Path
    reduces: tuple[ReduceStep, ...] = ()
    """Those around the step, outermost first."""

    @property
    def aliases(self) -> tuple[str, ...]:
        return tuple(reduce.alias for reduce in self.reduces)

    @property
    def guards(self) -> tuple[str, ...]:
        """Every `when` that must hold for the step to run, outermost first."""
        return tuple(step.when for step in (*self.reduces, self.step) if step.when)


class Site(Struct, frozen=True):
    """A condition or a template, and where it stands."""

    text: str
    place: Place
    path: Path
    step: Step | None = None
    aliases: tuple[str, ...] = ()

    @property
    def in_hook(self) -> bool:
        """Loopy does not check the names in a hook, so there even a valid spec may use an unknown one."""
        return self.path[: len(HOOK_PATH)] == HOOK_PATH

    @property
    def parts(self) -> Template:
        """The parsed template, or a condition as its only part. Raises ExpressionError."""
        return (parse_condition(self.text),) if self.place in CONDITION_PLACES else parse_template(self.text)

    @property
    def references(self) -> tuple[Reference, ...]:
        return references(*self.parts)


class Writer(Struct, frozen=True):
    variable: str
    how: Literal["save", "incr", "set", "append"]
    value: Value
    """The path of a `save`, None for `incr`, and otherwise a template (text) or a literal value."""
    path: Path
    by: PlacedStep


def steps(spec: LoopSpec) -> Iterator[PlacedStep]:
    """Every step in the order written, a reduce before the steps in it."""
    return _steps(spec.body, ("body",), ())


def _steps(body: tuple[Step, ...], path: Path, reduces: tuple[ReduceStep, ...]) -> Iterator[PlacedStep]:
    for index, step in enumerate(body):
        yield PlacedStep(step, (*path, index), reduces)
        if isinstance(step, ReduceStep):
            yield from _steps(step.body, (*path, index, "body"), (*reduces, step))


def writers(spec: LoopSpec) -> Iterator[Writer]:
    """Every write of a variable, in the order that an iteration makes them."""
    for placed in steps(spec):
        yield from step_writers(placed)


def step_writers(placed: PlacedStep) -> Iterator[Writer]:
    step, path = placed.step, placed.path
    if not isinstance(step, BaseEffectStep):
        return
    for variable, saved in step.save.items():
        yield Writer(variable, "save", saved, (*path, "save", variable), placed)
    if step.on_done.incr:
        yield Writer(step.on_done.incr, "incr", None, (*path, "on_done", "incr"), placed)
    for variable, value in step.on_done.set.items():
        yield Writer(variable, "set", value, (*path, "on_done", "set", variable), placed)
    for variable, value in step.on_done.append.items():
        yield Writer(variable, "append", value, (*path, "on_done", "append", variable), placed)


def sites(spec: LoopSpec) -> Iterator[Site]:
    """Every condition and template that a run may evaluate."""
    for placed in steps(spec):
        yield from step_sites(placed)
    if spec.terminate is not NO_TERMINATE:
        yield Site(spec.terminate.until, "until", UNTIL_PATH)
    if spec.terminate.on_exit:
        yield from action_sites(spec.terminate.on_exit, EXIT_PATH)
    if spec.caps.no_progress:
        yield Site(spec.caps.no_progress.fingerprint, "fingerprint", ("caps", "no_progress", "fingerprint"))
    for index, approval in enumerate(spec.gates):
        if approval.when:
            yield Site(approval.when, "when", ("gates", index, "when"))
        yield Site(approval.ask, "ask", ("gates", index, "ask"))
    if spec.observe.hooks.completed:
        yield from action_sites(spec.observe.hooks.completed, HOOK_PATH)


def step_sites(placed: PlacedStep) -> Iterator[Site]:
    """The step's own sites, not those of the steps inside a reduce."""
    aliases = placed.aliases
    for site in _step_sites(placed):
        yield Site(site.text, site.place, site.path, placed.step, aliases)


def _step_sites(placed: PlacedStep) -> Iterator[Site]:
    step, path = placed.step, placed.path
    if step.when:
        yield Site(step.when, "when", (*path, "when"))
    if isinstance(step, BreakpointStep):
        yield Site(step.ask, "ask", (*path, "ask"))
    elif isinstance(step, ReduceStep):
        yield Site(step.over, "over", (*path, "over"))
    elif isinstance(step, SleepStep):
        if step.until is not None:
            yield Site(step.until, "wake", (*path, "until"))
    else:
        yield from action_sites(step, path)
        for writer in step_writers(placed):
            if writer.how != "save" and isinstance(writer.value, str):
                yield Site(writer.value, "state", writer.path)


def action_sites(action: Action, path: Path) -> Iterator[Site]:
    """The templates that make up an effect. Of an exit action, only those that its kind uses."""
    match action:
        case AgentStep(prompt=prompt) | ExitAction(kind="agent", prompt=str(prompt)):
            yield Site(prompt, "prompt", (*path, "prompt"))
        case ShellStep(cmd=cmd, args=args):
            yield Site(cmd, "command", (*path, "cmd"))
            for index, argument in enumerate(args or ()):
                yield Site(argument, "argument", (*path, "args", index))
        case ShellHook(cmd=cmd) | ExitAction(kind="shell", cmd=str(cmd)):
            yield Site(cmd, "command", (*path, "cmd"))
        case HttpStep() | HttpHook() | ExitAction(kind="http") if action.request:
            yield from _request_sites(action.request, (*path, "request"))


def unused_exit_sites(action: ExitAction) -> Iterator[Site]:
    """The templates of an exit action's other kinds. Nothing runs them, but Loopy validates them."""
    for kind in ("shell", "http", "agent"):
        if kind != action.kind:
            yield from action_sites(replace(action, kind=kind), EXIT_PATH)


def mapping_body(step: Step, path: Path, aliases: tuple[str, ...] = ()) -> Site | None:
    """`babysitter` alone writes a list or mapping body as JSON, and compiles that text as a template."""
    if isinstance(step, HttpStep) and isinstance(body := step.request.body, dict | list):
        return Site(json.encode(body).decode(), "body", (*path, "request", "body"), step, aliases)
    return None


def _request_sites(request: Request, path: Path) -> Iterator[Site]:
    yield Site(request.url, "url", (*path, "url"))
    for name, value in request.headers.items():
        yield Site(value, "header", (*path, "headers", name))
    if isinstance(request.body, str):
        yield Site(request.body, "body", (*path, "body"))
