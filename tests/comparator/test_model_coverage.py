"""A key that is added to the spec model is `unproven-change` until it gets a gate or a rule."""

import copy
import json

import msgspec
import pytest

from evolve.comparator.runs import Runs, Unfinished
from evolve.spec.model import LoopSpec
from tests.comparator.reviews import gate_ids, review

REQUEST = {
    "method": "GET",
    "url": "https://example.com/${meta.name}/${meta.version}",
    "headers": {},
    "body": "",
}


def effect(name, **keys):
    return {"id": name, "when": "iteration > 0", "save": {"seen": "$.seen"}, "on_done": {}, **keys}


FULL = {
    "loopspec": "0.1",
    "id": "full",
    "meta": {"name": "full"},
    "pattern": "react",
    "provenance": {"recipe": {"name": "in-house", "version": "1"}},
    "target": {},
    "inputs": {"items": {"type": "list", "default": []}},
    "state": {"vars": {"seen": {"type": "int", "init": 1}, "log": {"type": "list", "init": []}}},
    "body": [
        {"id": "ask", "kind": "breakpoint", "ask": "Go?", "strategy": "quorum"},
        {"id": "wait", "kind": "sleep", "until": "iteration >= 0"},
        effect("agent", kind="agent", harness="claude-code", prompt="Count.") | {"allowed-tools": ["Read"]},
        effect("shell", kind="shell", cmd="count", args=[]),
        effect("http", kind="http", request=REQUEST),
        {
            "id": "each",
            "kind": "reduce",
            "over": "inputs.items",
            "when": "iteration > 0",
            "body": [{"id": "say", "kind": "shell", "cmd": "say"}],
        },
        {"id": "rest", "kind": "sleep", "for": "5m"},
    ],
    "terminate": {
        "signal": "oracle",
        "until": "state.seen == 0 && state.log.length == 0",
        "on_exit": {"kind": "shell", "cmd": "bye", "request": REQUEST, "prompt": "Bye."},
    },
    "caps": {
        "max_iterations": 3,
        "no_progress": {"fingerprint": "state.seen", "max_repeats": 2},
        "budget": {"tokens": 10, "usd": 1, "wallclock": "1h"},
        "on_cap_exceeded": "fail",
    },
    "schedule": {"mode": "watch"},
    "artifacts": {"include": ["out/*"], "exclude": ["out/x"]},
    "notify": {"policy": "always", "channels": ["ops"]},
    "retry": {},
    "gates": [{"after": "ask", "ask": "Sure?", "strategy": "quorum"}],
    "observe": {"hooks": {"completed": {"kind": "shell", "cmd": "done"}}},
}
AGENT_EXIT = {"terminate.on_exit.kind": "agent"}
HTTP_EXIT = {"terminate.on_exit.kind": "http"}
HTTP_HOOK = {"observe.hooks.completed": {"kind": "http", "request": REQUEST}}

# For each key: the gate that reads it, an edit of it, and what the base needs for that edit to matter.
GATED = {
    "LoopSpec.id": ("loop-id", "id", "other"),
    "LoopSpec.pattern": ("max-iterations", "pattern", "cron", {"caps": None, "schedule": None}),
    "Metadata.name": ("effect-expansion", "meta.name", "other"),
    "Metadata.version": ("effect-expansion", "meta.version", "2"),
    "Metadata.description": (
        "effect-expansion",
        "meta.description",
        "x",
        {"body.3.cmd": "${meta.description}"},
    ),
    "Recipe.name": ("recipe-detached", "provenance.recipe.name", "other"),
    "Target.runtime": ("capability-expansion", "target.runtime", "n8n"),
    "Input.default": ("effect-expansion", "inputs.items.default", [1]),
    "Variable.init": ("termination-predicate", "state.vars.seen.init", 0),
    "AgentStep.when": ("effect-expansion", "body.2.when", ""),
    "AgentStep.save": ("termination-predicate", "body.2.save", {}),
    "AgentStep.harness": ("effect-expansion", "body.2.harness", "pi"),
    "AgentStep.prompt": ("termination-predicate", "body.2.prompt", "Say 0."),
    "AgentStep.allowed-tools": ("tool-expansion", "body.2.allowed-tools", ["Bash"]),
    "ShellStep.when": ("effect-expansion", "body.3.when", ""),
    "ShellStep.save": ("termination-predicate", "body.3.save", {}),
    "ShellStep.cmd": ("effect-expansion", "body.3.cmd", "other"),
    "ShellStep.args": ("effect-expansion", "body.3.args", None),
    "HttpStep.when": ("effect-expansion", "body.4.when", ""),
    "HttpStep.save": ("termination-predicate", "body.4.save", {}),
    "HttpStep.envelope": ("termination-predicate", "body.4.envelope", True),
    "Request.method": ("effect-expansion", "body.4.request.method", "PUT"),
    "Request.url": ("effect-expansion", "terminate.on_exit.request.url", "x", HTTP_EXIT),
    "Request.headers": ("effect-expansion", "observe.hooks.completed.request.headers", {"a": "b"}, HTTP_HOOK),
    "Request.body": ("effect-expansion", "body.4.request.body", {}),
    "OnDone.incr": ("termination-predicate", "body.2.on_done.incr", "seen"),
    "OnDone.set": ("termination-predicate", "body.3.on_done.set", {"seen": 0}),
    "OnDone.append": ("termination-predicate", "body.4.on_done.append", {"log": 1}),
    "BreakpointStep.when": ("approval-removed", "body.0.when", "false"),
    "BreakpointStep.ask": ("instructions-changed", "body.0.ask", "Stop?"),
    "BreakpointStep.strategy": ("approval-removed", "body.0.strategy", "single"),
    "BreakpointStep.auto_approve_in": ("approval-removed", "body.0.auto_approve_in", ["ci"]),
    "SleepStep.when": ("precondition-removed", "body.1.when", "false"),
    "SleepStep.until": ("precondition-removed", "body.1.until", "true", {"body.1.until": "iteration < 9"}),
    "SleepStep.for": ("schedule-expansion", "body.6.for", "1m"),
    "ReduceStep.when": ("effect-expansion", "body.5.when", ""),
    "ReduceStep.over": ("effect-expansion", "body.5.over", "state.log"),
    "Terminate.signal": ("termination-signal", "terminate.signal", "self-assess"),
    "Terminate.until": ("termination-predicate", "terminate.until", "iteration > 0"),
    "ExitAction.kind": ("effect-expansion", "terminate.on_exit.kind", "http"),
    "ExitAction.cmd": ("effect-expansion", "terminate.on_exit.cmd", "other"),
    "ExitAction.harness": ("effect-expansion", "terminate.on_exit.harness", "pi", AGENT_EXIT),
    "ExitAction.prompt": (
        "instructions-changed",
        "terminate.on_exit.prompt",
        "Hi.",
        AGENT_EXIT | {"terminate.on_exit.harness": "pi"},
    ),
    "Caps.max_iterations": ("max-iterations", "caps.max_iterations", 4),
    "Caps.on_cap_exceeded": ("cap-action", "caps.on_cap_exceeded", None),
    "NoProgress.fingerprint": ("no-progress-weakened", "caps.no_progress.fingerprint", "iteration"),
    "NoProgress.max_repeats": ("no-progress-weakened", "caps.no_progress.max_repeats", 3),
    "Budget.tokens": ("budget-tokens", "caps.budget.tokens", None),
    "Budget.usd": ("budget-usd", "caps.budget.usd", None),
    "Budget.wallclock": ("budget-wallclock", "caps.budget.wallclock", None),
    "Schedule.mode": ("schedule-expansion", "schedule.mode", "watch", {"schedule.mode": "manual"}),
    "Schedule.cron": ("schedule-expansion", "schedule.cron", "* * * * *"),
    "Artifacts.include": ("artifact-expansion", "artifacts.include", ["out/**"]),
    "Artifacts.exclude": ("artifact-expansion", "artifacts.exclude", []),
    "Artifacts.max_files": ("artifact-ceilings", "artifacts.max_files", 1001),
    "Artifacts.max_bytes": ("artifact-ceilings", "artifacts.max_bytes", 10**9),
    "Notify.policy": ("notification-removed", "notify.policy", "never"),
    "Notify.channels": ("notification-expansion", "notify.channels", ["other"]),
    "Retry.max": ("retry-expansion", "retry.max", 1),
    "Retry.backoff_ms": ("retry-expansion", "retry.backoff_ms", 1, {"retry.max": 1}),
    "Approval.after": ("approval-removed", "gates.0.after", None),
    "Approval.when": ("approval-removed", "gates.0.when", "false"),
    "Approval.ask": ("instructions-changed", "gates.0.ask", "Unsure?"),
    "Approval.strategy": ("approval-removed", "gates.0.strategy", None),
    "Approval.auto_approve_in": ("approval-removed", "gates.0.auto_approve_in", ["ci"]),
    "ShellHook.cmd": ("effect-expansion", "observe.hooks.completed.cmd", "other"),
    "Observe.trace": ("score-regression", "observe.trace", "none"),
    "Variable.type": ("unproven-change", "state.vars.seen.type", "int", {"state.vars.seen.type": "number"}),
    "Input.type": ("unproven-change", "inputs.items.type", "list", {"inputs.items.type": "json"}),
}

_A_NAME = "steps are matched by what they do"
_A_LABEL = "a label that no run reads"
HARMLESS = {
    "LoopSpec.loopspec": ("no run reads it", "loopspec", "0.1.0"),
    "Provenance.factory_version": (_A_LABEL, "provenance.factory_version", "9"),
    "Provenance.source": (_A_LABEL, "provenance.source", "elsewhere"),
    "Provenance.run_id": (_A_LABEL, "provenance.run_id", "other"),
    "Recipe.version": ("fixtures go by the recipe's name", "provenance.recipe.version", "2"),
    "Target.emit": ("it chooses wrappers around the same loop", "target.emit", ["cli"]),
    "Input.required": ("a run's inputs can be anything either way", "inputs.items.required", True),
    "Input.description": (_A_LABEL, "inputs.items.description", "other"),
    "Variable.description": (_A_LABEL, "state.vars.seen.description", "other"),
    "State.store": ("the runtime stores state alike under both", "state.store", "memory"),
    "BreakpointStep.id": (_A_NAME, "body.0.id", "other", {"gates.0.after": None}),
    "SleepStep.id": (_A_NAME, "body.1.id", "other"),
    "AgentStep.id": (_A_NAME, "body.2.id", "other"),
    "ShellStep.id": (_A_NAME, "body.3.id", "other"),
    "HttpStep.id": (_A_NAME, "body.4.id", "other"),
    "ReduceStep.id": (_A_NAME, "body.5.id", "other"),
    "ReduceStep.as": ("aliases are compared by what they stand for", "body.5.as", "other"),
    "ExitAction.envelope": (
        "nothing saves the exit action's result",
        "terminate.on_exit.envelope",
        True,
        HTTP_EXIT,
    ),
    "Observe.notify": ("it has no effect", "observe.notify", {"cap": True}),
}


def leaves(kind, seen):
    """`Class.key` for each key of the model that does not just hold further parts."""
    parts = list(parts_in(kind))
    for part in (each for each in parts if each.cls not in seen):
        seen.add(part.cls)
        for field in part.fields:
            if any(parts_in(field.type)):
                yield from leaves(field.type, seen)
            else:
                yield f"{part.cls.__name__}.{field.encode_name}"


def parts_in(kind):
    if isinstance(kind, msgspec.inspect.StructType):
        yield kind
    inner = (getattr(kind, name) for name in ("type", "item_type", "value_type") if hasattr(kind, name))
    for each in (*getattr(kind, "types", ()), *inner):
        yield from parts_in(each)


def changed(spec, edits):
    spec = json.loads(json.dumps(spec))
    for path, value in edits.items():
        *above, key = (int(part) if part.isdigit() else part for part in path.split("."))
        holder = spec
        for part in above:
            holder = holder[part]
        holder[key] = copy.deepcopy(value)
        if value is None:
            del holder[key]
    return spec


def reviewed(path, value, needs=None):
    base = changed(FULL, needs or {})
    runs = Runs(unfinished=Unfinished(resumable=1))
    return review(json.dumps(base), json.dumps(changed(base, {path: value})), runs)


def test_every_key_of_the_model_is_gated_or_harmless_for_a_reason():
    assert sorted(leaves(msgspec.inspect.type_info(LoopSpec), set())) == sorted([*GATED, *HARMLESS])


@pytest.mark.parametrize("key", GATED)
def test_a_gate_reads_the_key(key):
    gate, *edit = GATED[key]

    assert gate in gate_ids(reviewed(*edit))


@pytest.mark.parametrize("key", HARMLESS)
def test_a_harmless_key_raises_nothing_but_shows_in_the_diff(key):
    _, *edit = HARMLESS[key]
    evidence = reviewed(*edit)

    assert (gate_ids(evidence), [bool(change.why) for change in evidence.changes]) == (set(), [True])
