"""A LoopSpec as it will run. These declarations are the shape that a file must have.

`X | None` marks a key that may be left out; `null` is never accepted in its place. Free-form values
(`init`, `default`, `body`, `set`, `append`) need `values.same_json` to compare: in Python `1 == True`.
"""

from typing import Annotated, Any, ClassVar, Literal

from msgspec import Meta, Struct, field
from msgspec.structs import force_setattr

from evolve.spec.values import UNDEFINED

EMPTY_IS_ABSENT = "empty is absent"

Text = Annotated[str, Meta(min_length=1)]
TextOrAbsent = Annotated[str | None, EMPTY_IS_ABSENT]
Count = Annotated[int, Meta(ge=1)]

Pattern = Literal[
    "react",
    "plan-execute-reflect",
    "evaluator-optimizer",
    "loop-until-dry",
    "map-reduce",
    "poll-until",
    "cron",
]
Runtime = Literal["standalone", "babysitter", "claude-code", "claude-native", "n8n"]
Signal = Literal["oracle", "state-predicate", "llm-judge", "self-assess"]
CapAction = Literal["fail", "exit-clean", "breakpoint"]
Strategy = Literal["single", "first-wins", "quorum"]
Mode = Literal["manual", "cron", "watch", "forever"]
Policy = Literal["never", "on-change", "on-failure", "always"]


class Part(Struct, frozen=True):
    """A mapping in a spec. The runtime drops an unknown key unless the part forbids it."""


class Metadata(Part, frozen=True):
    name: str | None = None
    """The loop's id when left out, so never None in a LoopSpec."""
    version: str = "0.1.0"
    description: str | None = None


class Recipe(Part, frozen=True):
    name: Text
    version: Text


class Provenance(Part, frozen=True):
    factory_version: str | None = None
    source: str | None = None
    run_id: str | None = None
    recipe: Recipe | None = None


class Target(Part, frozen=True):
    runtime: Runtime = "standalone"
    emit: tuple[Literal["cli", "skill", "doctor"], ...] = ("cli", "skill", "doctor")


class Input(Part, frozen=True):
    type: str
    required: bool = False
    default: Any = UNDEFINED
    description: str | None = None


class Variable(Part, frozen=True):
    type: str
    init: Any = UNDEFINED
    description: str | None = None


class State(Part, frozen=True):
    vars: dict[str, Variable]
    store: Literal["journal", "memory"] = "journal"


class Request(Part, frozen=True):
    method: Literal["GET", "POST", "PUT", "PATCH", "DELETE"]
    url: str
    headers: dict[str, str] = {}
    body: Any = UNDEFINED


class OnDone(Part, frozen=True):
    incr: TextOrAbsent = None
    set: dict[str, Any] = {}
    append: dict[str, Any] = {}


class BaseStep(Part, frozen=True, kw_only=True, tag_field="kind"):
    id: Text
    when: TextOrAbsent = None

    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)


_NO_SAVES: dict[str, str] = {}
"""Shared, since a default of `{}` is copied for each of thousands of steps."""


class BaseEffectStep(BaseStep, frozen=True, kw_only=True):
    save: dict[str, str] = field(default_factory=lambda: _NO_SAVES)
    on_done: OnDone = OnDone()


class AgentStep(BaseEffectStep, frozen=True, tag="agent"):
    harness: Text
    prompt: Text
    allowed_tools: tuple[str, ...] = field(default=(), name="allowed-tools")


class ShellStep(BaseEffectStep, frozen=True, tag="shell"):
    cmd: Text
    args: tuple[str, ...] | None = None
    """None hands `cmd` to a shell; any list, even an empty one, makes it a program."""


class HttpStep(BaseEffectStep, frozen=True, tag="http"):
    request: Request
    envelope: bool = False


class BreakpointStep(BaseStep, frozen=True, tag="breakpoint"):
    ask: Text
    strategy: Strategy = "single"
    auto_approve_in: tuple[str, ...] = ()


class SleepStep(BaseStep, frozen=True, tag="sleep"):
    duration: str | None = field(default=None, name="for")
    until: str | None = None


class ReduceStep(BaseStep, frozen=True, tag="reduce"):
    over: Text
    body: "tuple[Step, ...]"
    written_alias: str | None = field(default=None, name="as")

    @property
    def alias(self) -> str:
        return "item" if self.written_alias is None else self.written_alias


EffectStep = AgentStep | ShellStep | HttpStep
Step = AgentStep | ShellStep | HttpStep | BreakpointStep | SleepStep | ReduceStep


class ExitAction(Part, frozen=True):
    kind: Literal["shell", "http", "agent"]
    cmd: str | None = None
    request: Request | None = None
    envelope: bool = False
    harness: str = "llm"
    prompt: str | None = None


class Terminate(Part, frozen=True):
    signal: Signal
    until: Text
    on_exit: ExitAction | None = None


class NoProgress(Part, frozen=True):
    fingerprint: Text
    max_repeats: Count


class Budget(Part, frozen=True):
    declared: ClassVar[bool] = True
    tokens: Count | None = None
    usd: Annotated[float, Meta(gt=0)] | None = None
    wallclock: TextOrAbsent = None


class NoBudget(Budget, frozen=True):
    """Limits as little as `budget: {}`, but scores less."""

    declared: ClassVar[bool] = False


class Caps(Part, frozen=True):
    injected: ClassVar[bool] = False
    max_iterations: Count
    no_progress: NoProgress | None = None
    budget: Budget = NoBudget()
    on_cap_exceeded: CapAction = "breakpoint"


class InjectedCaps(Caps, frozen=True):
    """What Loopy gives a spec that has no `caps`."""

    injected: ClassVar[bool] = True


class Schedule(Part, frozen=True):
    mode: Mode
    cron: TextOrAbsent = None


class Artifacts(Part, frozen=True, forbid_unknown_fields=True):
    include: Annotated[tuple[Text, ...], Meta(min_length=1)]
    exclude: tuple[Text, ...] = ()
    max_files: Annotated[int, Meta(ge=1, le=10_000)] = 1000
    max_bytes: Annotated[int, Meta(ge=1, le=10**9)] = 50_000_000


class Notify(Part, frozen=True, forbid_unknown_fields=True):
    policy: Policy
    channels: Annotated[tuple[str, ...], Meta(max_length=32)]


class Retry(Part, frozen=True):
    max: Annotated[int, Meta(ge=0)] = 0
    backoff_ms: Count = 1000


class Approval(Part, frozen=True):
    """An entry of `gates`: a question to a person inside the loop."""

    ask: Text
    after: TextOrAbsent = None
    when: TextOrAbsent = None
    strategy: Strategy = "single"
    auto_approve_in: tuple[str, ...] = ()


class ShellHook(Part, frozen=True, forbid_unknown_fields=True, tag_field="kind", tag="shell"):
    cmd: Text


class HttpHook(Part, frozen=True, forbid_unknown_fields=True, tag_field="kind", tag="http"):
    request: Request


class Hooks(Part, frozen=True, forbid_unknown_fields=True):
    completed: ShellHook | HttpHook | None = None


class Observe(Part, frozen=True):
    trace: Literal["journal", "none"] = "journal"
    hooks: Hooks = Hooks()
    notify: dict[str, Any] = {}


NO_TERMINATE = Terminate("oracle", "")
"""Lets validation go on to a file's other problems. A valid spec never holds it."""
_NO_CAPS = InjectedCaps(0)
_INJECTED_ITERATIONS = {"loop-until-dry": 50, "map-reduce": 100, "cron": 100}


class LoopSpec(Part, frozen=True, kw_only=True, forbid_unknown_fields=True):
    loopspec: str
    id: Text
    meta: Metadata = Metadata()
    pattern: Pattern
    provenance: Provenance = Provenance()
    target: Target = Target()
    inputs: dict[str, Input] = {}
    state: State = State({})
    body: Annotated[tuple[Step, ...], Meta(min_length=1)]
    terminate: Terminate = NO_TERMINATE
    caps: Caps = _NO_CAPS
    schedule: Schedule = Schedule("manual")
    artifacts: Artifacts | None = None
    notify: Notify = Notify("never", ())
    retry: Retry = Retry()
    gates: tuple[Approval, ...] = ()
    observe: Observe = Observe()

    def __post_init__(self) -> None:
        if self.meta.name is None:
            force_setattr(self, "meta", Metadata(self.id, self.meta.version, self.meta.description))
        if self.caps is _NO_CAPS:
            force_setattr(self, "caps", self._injected_caps())

    def _injected_caps(self) -> Caps:
        if self.pattern == "poll-until" or self.schedule.mode in ("watch", "forever"):
            iterations, wallclock = 288, "24h"
        else:
            iterations, wallclock = _INJECTED_ITERATIONS.get(self.pattern, 25), "1h"
        return InjectedCaps(iterations, budget=Budget(200_000, 5, wallclock))
