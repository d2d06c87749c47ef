"""Loopy's score of a spec out of 100, and its grounding: whose word the exit condition rests on."""

from collections import defaultdict

from msgspec import Struct

from evolve.spec.expressions.parser import parse_condition, parse_template
from evolve.spec.expressions.tree import names_under
from evolve.spec.model import AgentStep, LoopSpec
from evolve.spec.walks import Writer, writers

STRONGEST_FIRST = ("external", "structural", "mixed", "agent")


_SIGNAL_VALUE = {"oracle": 1.0, "state-predicate": 0.85, "llm-judge": 0.55, "self-assess": 0.35}
_GROUNDING_CEILING = {"external": 1.0, "structural": 0.9, "mixed": 0.7, "agent": 0.4}
_GRADES = ((90, "A"), (80, "B"), (70, "C"), (60, "D"), (0, "F"))


def grounding(spec: LoopSpec) -> str:
    written: dict[str, list[Writer]] = defaultdict(list)
    for writer in writers(spec):
        written[writer.variable].append(writer)

    marks = set()
    followed_guards: set[str] = set()
    pending = list(names_under("state", parse_condition(spec.terminate.until)))
    while pending:
        for writer in written.pop(pending.pop(), ()):
            if writer.how == "save":
                marks.add("agent" if isinstance(writer.by.step, AgentStep) else "external")
                continue
            guards = set(writer.by.guards) - followed_guards
            followed_guards |= guards
            template = parse_template(writer.value) if isinstance(writer.value, str) else ()
            pending += names_under("state", *map(parse_condition, guards), *template)
    if len(marks) > 1:
        return "mixed"
    return marks.pop() if marks else "structural"


class Dimension(Struct, frozen=True):
    name: str
    points: float
    weight: int


class Score(Struct, frozen=True):
    total: int
    grade: str
    parts: tuple[Dimension, ...]


def score(spec: LoopSpec, grounding: str, *, resume_stable: bool, deterministic: bool) -> Score:
    values = (
        ("termination safety", 30, _termination(spec, grounding)),
        ("caps", 25, _caps(spec)),
        ("observability", 15, _observability(spec)),
        ("resumability", 15, float(resume_stable)),
        ("determinism", 15, float(deterministic)),
    )
    parts = tuple(Dimension(name, weight * value, weight) for name, weight, value in values)
    points = 0.0
    for part in parts:  # `sum` corrects rounding errors from Python 3.12, and Loopy does not
        points += part.points
    total = int(points + 0.5)
    return Score(total, next(grade for lowest, grade in _GRADES if total >= lowest), parts)


def _termination(spec: LoopSpec, grounding: str) -> float:
    signal = spec.terminate.signal
    if signal in ("oracle", "state-predicate"):
        return min(_SIGNAL_VALUE[signal], _GROUNDING_CEILING[grounding])
    return _SIGNAL_VALUE[signal]


def _caps(spec: LoopSpec) -> float:
    caps = spec.caps
    return 0.5 * (not caps.injected) + 0.25 * (caps.no_progress is not None) + 0.25 * caps.budget.declared


def _observability(spec: LoopSpec) -> float:
    notifies = spec.notify.policy != "never" and bool(spec.notify.channels)
    observed = notifies or spec.observe.hooks.completed is not None
    return 0.7 * (spec.observe.trace == "journal") + 0.3 * observed
