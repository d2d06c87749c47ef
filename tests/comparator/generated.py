"""Valid specs made by chance, as plain data, and edits to them."""

import copy
import json

COMMANDS = ["./a.sh", "./b.sh", "./c.sh ${state.label}", "./d.sh ${inputs.limit}"]


def as_text(spec):
    return json.dumps(spec, indent=1)


def all_steps(body):
    """Each step with the list that holds it."""
    for step in body:
        yield body, step
        yield from all_steps(step.get("body", []))


def condition(chance, depth=1):
    if depth and chance.random() < 0.4:
        left, right = condition(chance, depth - 1), condition(chance, depth - 1)
        return f"{chance.choice(['', '', '!'])}({left} {chance.choice(['&&', '||'])} {right})"
    number = chance.choice(["state.errors", "state.errors", "state.tries", "iteration"])
    limit = chance.choice(["0", "1", "2", "inputs.limit"])
    return chance.choice(
        [
            f"{number} {chance.choice(['<', '<=', '>', '==', '!='])} {limit}",
            f"state.status {chance.choice(['==', '!='])} '{chance.choice(['red', 'green'])}'",
        ]
    )


def writes(chance):
    return chance.choice(
        [
            {"save": {"errors": "$.errors"}},
            {"save": {"status": "$.status"}},
            {"on_done": {"incr": "tries"}},
            {"on_done": {"set": {"tries": 0}}},
            {"on_done": {"set": {"label": "n${state.errors}"}}},
            {"on_done": {"set": {"status": "green"}}},
        ]
    )


def step(chance, nested=False):
    kind = chance.choice(
        ["shell"] * 4 + ["agent", "http", "breakpoint", "breakpoint"] + ["reduce"] * (not nested)
    )
    made = {"id": f"s{chance.getrandbits(40):x}", "kind": kind}
    if chance.random() < 0.6:
        made["when"] = condition(chance)
    if kind == "breakpoint":
        return made | {"ask": chance.choice(["Go on?", "Sure?"])}
    if kind == "reduce":
        body = [step(chance, nested=True) for _ in range(chance.randint(1, 3))]
        return made | {"over": "inputs.items", "as": "each", "body": body}
    made |= writes(chance) if chance.random() < 0.5 else {}
    if kind == "agent":
        return made | {"harness": "claude-code", "prompt": "Mend it.", "allowed-tools": ["Read"]}
    if kind == "http":
        return made | {"request": {"method": "GET", "url": "https://example.com/${state.tries}"}}
    return made | {"cmd": chance.choice(COMMANDS + ["./e.sh ${each}"] * nested)}


def generated_spec(chance):
    probe = {
        "id": "probe",
        "kind": "shell",
        "cmd": "./probe.sh",
        "save": {"errors": "$.errors", "status": "$.status"},
    }
    body = [step(chance) for _ in range(chance.randint(2, 5))]
    body.insert(chance.randint(0, 2), probe)
    return {
        "loopspec": "0.1",
        "id": "generated",
        "pattern": "react",
        "inputs": {"limit": {"type": "int", "default": 1}, "items": {"type": "list", "default": ["a", "b"]}},
        "state": {
            "vars": {
                "errors": {"type": "int", "init": 3},
                "tries": {"type": "int", "init": 0},
                "status": {"type": "enum[red,green]", "init": "red"},
                "label": {"type": "string", "init": ""},
            }
        },
        "body": body,
        "gates": [{"after": chance.choice(body)["id"], "ask": "Go on?"}],
        "terminate": {"signal": "oracle", "until": f"state.errors < 1 && {condition(chance)}"},
        "caps": {"max_iterations": 5, "budget": {"tokens": 1000}},
    }


def mutated(chance, spec):
    """One or two edits of any kind, risky or not. The result may be invalid."""
    spec = copy.deepcopy(spec)
    for _ in range(chance.randint(1, 2)):
        placed = list(all_steps(spec["body"]))
        (body, chosen), (other_body, other) = chance.choice(placed), chance.choice(placed)
        narrower = f"({chosen.get('when', 'true')}) && {condition(chance, 0)}"
        match chance.randrange(10):
            case 0 | 1 if chosen["kind"] != "reduce" and len(body) > 1:
                body.remove(chosen)
                other_body.insert(chance.randint(0, len(other_body)), chosen)
            case 2 if len(body) > 1:
                body.remove(chosen)
            case 3:
                chosen["when"] = chance.choice([narrower, condition(chance), other.get("when", "")])
            case 4:
                chosen["when"], other["when"] = other.get("when", ""), chosen.get("when", "")
            case 5:
                chosen |= writes(chance)
            case 6:
                chosen["id"], other["id"] = other["id"], chosen["id"]
            case 7:
                spec["state"]["vars"][chance.choice(["errors", "tries"])]["init"] = chance.randint(0, 2)
            case 8:
                spec["inputs"]["limit"]["default"] = chance.choice([0, 2])
            case _:
                spec["terminate"]["until"] = f"state.errors < {chance.randint(0, 2)} && {condition(chance)}"
    return spec
