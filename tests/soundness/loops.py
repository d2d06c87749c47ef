"""Random loops, as plain values. They are built from parts that real loops have, so that edits interact."""

from copy import deepcopy

VARIABLES = {
    "status": {"type": "enum[red,amber,green]", "init": "amber"},
    "errors": {"type": "int", "init": 9},
    "files": {"type": "list", "init": ["a", "b"]},
    "risk": {"type": "enum[low,high]", "init": "high"},
    "summary": {"type": "string", "init": ""},
    "tries": {"type": "int", "init": 0},
    "streak": {"type": "int", "init": 0},
    "shipped": {"type": "boolean", "init": False},
    "phase": {"type": "enum[new,canary,live]", "init": "new"},
}
TESTS = (
    *(f"state.status {operator} '{colour}'" for operator in ("==", "!=") for colour in ("red", "green")),
    *("state.errors > 0", "state.errors < 2", "state.errors == 0", "state.risk == 'high'"),
    *("state.tries < 3", "state.streak >= 2", "!state.shipped", "iteration > 1", "inputs.careful != false"),
    *("state.phase == 'new'", "state.phase != 'live'", "state.phase != meta.version"),
)
EXITS = (
    "state.status == 'green' && state.errors < 2",
    "state.errors == 0",
    "state.streak >= 2 || state.errors == 0",
    "state.status == 'green' && iteration > 1",
    "state.phase == 'live' && state.errors < 2",
)
FINGERPRINTS = ("state.status", "state.phase + ':' + state.status")
RED, GREEN = "state.status == 'red'", "state.status == 'green'"


def shell(name, command=None, **rest):
    return {"id": name, "kind": "shell", "cmd": command or f"./{name}.sh", **rest}


def agent(name, harness, prompt, **rest):
    return {"id": name, "kind": "agent", "harness": harness, "prompt": prompt, **rest}


PROBE = shell("probe", save={"status": "$.status", "errors": "$.errors"})
STEPS = (
    agent(
        "fix",
        "claude-code",
        "Mend ${state.errors} errors.",
        when=f"{RED} && state.tries < 3",
        on_done={"incr": "tries"},
        **{"allowed-tools": ["Read", "Edit"]},
    ),
    agent("judge", "llm", "Rate the risk of ${state.status}.", save={"risk": "$.risk"}),
    agent("sum", "llm", "Sum up.", save={"summary": "$.text"}),
    shell("count", "true", when=GREEN, on_done={"incr": "streak"}),
    shell("reset", "true", when="state.status != 'green'", on_done={"set": {"streak": 0}}),
    {
        "id": "each",
        "kind": "reduce",
        "over": "state.files",
        "as": "file",
        "body": [
            shell("lint", "./lint", args=["${file}"], save={"errors": "$.errors"}),
            shell("undo", "./undo", args=["${file}"], when="state.errors > 0"),
        ],
    },
    shell("backup"),
    shell("trial", when="state.phase == 'new'", on_done={"set": {"phase": "canary"}}),
    shell("promote", when="state.phase == 'canary'", on_done={"set": {"phase": "live"}}),
    shell("force", on_done={"set": {"phase": "${meta.version}"}}),
    {"id": "confirm", "kind": "breakpoint", "ask": "Ship at ${state.risk} risk?", "strategy": "quorum"},
    shell("ship", "./ship.sh ${inputs.region}", on_done={"set": {"shipped": True}}),
    {"id": "settle", "kind": "sleep", "for": "5m"},
    shell("retest", save={"errors": "$.errors"}),
    {
        "id": "tell",
        "kind": "http",
        "request": {"method": "POST", "url": "https://chat", "body": "${state.summary}"},
    },
    shell("log", "echo round ${iteration}"),
)


def condition(chance):
    tests = chance.sample(TESTS, chance.choice((1, 1, 2)))
    return chance.choice((" && ", " && ", " || ")).join(tests)


def loop_of(body, until):
    return {
        "loopspec": "0.1",
        "id": "sample",
        "meta": {"version": "live"},
        "pattern": "react",
        "inputs": {"careful": {"type": "boolean", "default": True}, "region": {"type": "string"}},
        "state": {"vars": deepcopy(VARIABLES)},
        "body": body,
        "terminate": {"signal": "oracle", "until": until},
        "caps": {"max_iterations": 8, "budget": {"tokens": 100}, "on_cap_exceeded": "fail"},
    }


def random_loop(chance):
    chosen = sorted(chance.sample(range(len(STEPS)), chance.randint(3, 7)))
    body = deepcopy([PROBE, *(STEPS[index] for index in chosen)])
    for step in body[1:]:
        if "when" not in step and (guard := chance.choice((None, RED, GREEN, condition(chance)))):
            step["when"] = guard
    loop = loop_of(body, chance.choice(EXITS))
    if chance.random() < 0.3:
        loop["gates"] = [{"after": chance.choice(body)["id"], "when": condition(chance), "ask": "Go on?"}]
    if chance.random() < 0.3:
        loop["terminate"]["on_exit"] = {
            "kind": "shell",
            "cmd": "./close.sh --attempts ${state.tries} ${state.risk}",
        }
    if chance.random() < 0.4:
        loop["caps"]["no_progress"] = {"fingerprint": chance.choice(FINGERPRINTS), "max_repeats": 3}
    if chance.random() < 0.2:
        loop["body"].append(shell("report", "./report.sh ${state.phase}"))
    return loop
