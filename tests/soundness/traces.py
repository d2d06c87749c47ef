"""Running a loop in a random world, where the same effect in the same iteration gives the same result."""

import re
from hashlib import sha256
from typing import NamedTuple

from evolve.analysis.running.program import Program
from evolve.analysis.running.run import World
from evolve.spec.expressions.evaluator import compile_template
from evolve.spec.expressions.parser import parse_template
from evolve.spec.model import AgentStep
from evolve.spec.shape import to_model
from evolve.spec.values import UNDEFINED
from evolve.spec.walks import action_sites

# None leaves the key out. Nothing enforces an enum, and a real run gets no default for an input.
RESULTS = {
    "status": ["red", "red", "green", "green", "amber", "unknown", None],
    "errors": [0, 1, 1, 2, 3, 7, None],
    "risk": ["low", "high", "unknown", None],
    "text": ["fine", "a; b", None],
}
INPUTS = {"careful": [True, False, None], "region": ["eu", None]}


class Event(NamedTuple):
    iteration: int
    kind: str
    """`effect`, `llm` (an agent with no tools), `approval`, `wait`, or how the run ends."""
    text: str = ""
    terms: frozenset | float = frozenset()
    """An agent's tools, `quorum` for an approval that needs one, or the length of a wait."""


def drawn(options, key):
    digest = sha256(key.encode()).digest()
    picks = {name: values[digest[at] % len(values)] for at, (name, values) in enumerate(options.items())}
    return {name: value for name, value in picks.items() if value is not None}


class _Recorder(World):
    def __init__(self, seed):
        self.seed, self.events = seed, []

    def answer(self, run, step):
        text = " ".join(compile_template(site.parts)(run.scope) for site in action_sites(step, ()))
        result = drawn(RESULTS, f"{self.seed} {run.iteration} {text}")
        if isinstance(step, AgentStep):
            kind, tools = ("llm", ()) if step.harness == "llm" else ("effect", step.allowed_tools)
            self.events.append(Event(run.iteration, kind, text, frozenset(tools)))
            return result | {"usage": {"tokens": 10}}
        if not only_prints(text):
            self.events.append(Event(run.iteration, "effect", text))
        return result

    def approve(self, run, step):
        if "nonInteractive" not in step.auto_approve_in:
            question = compile_template(parse_template(step.ask))(run.scope)
            self.events.append(
                Event(run.iteration, "approval", question, frozenset({step.strategy} & {"quorum"}))
            )

    def sleep(self, run, milliseconds):
        self.events.append(Event(run.iteration, "wait", "", milliseconds))


def only_prints(command):
    return re.fullmatch(r"(true|echo)( [\w ,-]*)?", command)


def trace(loop, seed):
    program, world = Program(to_model(loop)[0]), _Recorder(seed)
    inputs = dict.fromkeys(INPUTS, UNDEFINED) | drawn(INPUTS, str(seed))
    run = program.finish(program.start(world, inputs), program.body)
    return [*world.events, Event(run.iteration, "stuck" if run.fault else run.status)]
