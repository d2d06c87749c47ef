"""Whose word the exit condition rests on."""

from collections import defaultdict

from evolve.spec.expressions.parser import parse_condition, parse_template
from evolve.spec.expressions.tree import names_under
from evolve.spec.model import AgentStep, LoopSpec
from evolve.spec.walks import Writer, writers

STRONGEST_FIRST = ("external", "structural", "mixed", "agent")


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
