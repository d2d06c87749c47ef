"""Random edits of a loop. None is labelled: the comparator judges each, and dry runs check that."""

import json
import re
from copy import deepcopy

from tests.soundness.loops import STEPS, TESTS, condition, shell

_EDITS = []


def edit(weight=1):
    def register(change):
        _EDITS.extend([change] * weight)
        return change

    return register


def edited(chance, loop, count):
    """A copy with `count` edits. It may well be invalid."""
    loop = deepcopy(loop)
    while count:
        before = json.dumps(loop)
        bodies = [loop["body"], *(step["body"] for step in loop["body"] if step.get("body"))]
        body = chance.choices(bodies, map(len, bodies))[0]
        chance.choice(_EDITS)(chance, loop, body, chance.choice(body))
        count -= json.dumps(loop) != before
    return loop


def _fresh(chance):
    return f"n{chance.randrange(10**6)}"


def _substitute(loop, pattern, replacement):
    loop.update(json.loads(re.sub(pattern, replacement, json.dumps(loop))))


def _holder(chance, loop, step):
    """Some condition's mapping and key."""
    gates = [(gate, "when") for gate in loop.get("gates", ())]
    return chance.choice([(step, "when")] * 3 + [(loop["terminate"], "until"), *gates])


@edit(2)
def rename(chance, loop, body, step):
    name = chance.choice(list(loop["state"]["vars"]))
    if chance.random() < 0.5:
        _substitute(loop, rf'(?<=state\.){name}\b|(?<="){name}(?=")', _fresh(chance))
    else:
        _substitute(loop, rf'(?:(?<="id": ")|(?<="after": ")){step["id"]}(?=")', _fresh(chance))


def _everywhere_or_nearly(chance, loop, pattern, names):
    """Gives each match its other name, but at times misses one, as a careless author would."""
    places = [found.start() for found in re.finditer(pattern, json.dumps(loop))]
    missed = chance.choice(places) if places and chance.random() < 0.4 else None
    _substitute(loop, pattern, lambda found: found[0] if found.start() == missed else names[found[0]])


@edit(3)
def swap_names(chance, loop, body, step):
    one, other = chance.sample(list(loop["state"]["vars"]), 2)
    pattern = rf'(?<=state\.)({one}|{other})\b|(?<=")({one}|{other})(?=")'
    _everywhere_or_nearly(chance, loop, pattern, {one: other, other: one})


@edit(3)
def rename_a_member(chance, loop, body, step):
    types = [each["type"] for each in loop["state"]["vars"].values() if each["type"].startswith("enum")]
    members = re.findall(r"\w+", chance.choice(types))[1:] if types else ["none"]
    one, other = chance.choice(members), chance.choice((*members, *[_fresh(chance)] * 6))
    pattern = chance.choice(("", '(?<!"version": ")')) + rf"\b({one}|{other})\b"
    _everywhere_or_nearly(chance, loop, pattern, {one: other, other: one})


@edit(9)
def change_condition(chance, loop, body, step):
    holder, key = _holder(chance, loop, step)
    old, other = holder.get(key, "true"), chance.choice(TESTS)
    holder[key] = chance.choice(
        (
            *[f"({old}) && {other}"] * 3,
            f"({old}) || {other}",
            f"!!({old})",
            f"({old}) && ({other} || !({other}))",
            condition(chance),
            re.sub(r"(\S+) < (\d+)", r"!(\1 >= \2)", old),
            re.sub(r"(\S+) > (\d+)", lambda match: f"{match[1]} >= {int(match[2]) + 1}", old),
            old.replace("!= false", "== true").replace("== 'high'", "!= 'low'"),
        )
    )


@edit(5)
def shift_a_number(chance, loop, body, step):
    holder, key = _holder(chance, loop, step)
    if key in holder:
        shift = chance.choice((-1, 1))
        holder[key] = re.sub(r"\b\d+\b", lambda match: str(abs(int(match[0]) + shift)), holder[key], count=1)


@edit(4)
def change_a_cap(chance, loop, body, step):
    caps = loop["caps"]
    limits = [(caps, "max_iterations"), (caps["budget"], "tokens")]
    holder, key = chance.choice(
        [*limits, (caps["no_progress"], "max_repeats")] if "no_progress" in caps else limits
    )
    holder[key] = max(1, round(holder[key] * chance.choice((0.3, 0.7, 0.7, 1.5))))


@edit()
def change_the_fingerprint(chance, loop, body, step):
    watched = chance.choice(("state.errors", "state.status == 'red'", "state.status + state.tries"))
    loop["caps"]["no_progress"] = {"fingerprint": watched, "max_repeats": 3}


@edit(4)
def move(chance, loop, body, step):
    at = body.index(step)
    body.insert(max(0, at + chance.choice((-1, -1, 1, 1, -3, 2))), body.pop(at))


@edit(2)
def remove(chance, loop, body, step):
    if chance.random() < 0.8 and len(body) > 1:
        body.remove(step)
    else:
        holder, key = chance.choice(
            ((loop, "gates"), (loop["terminate"], "on_exit"), (step, "when"), (step, "on_done"))
        )
        holder.pop(key, None)


@edit(4)
def add_a_step(chance, loop, body, step):
    name, variable = _fresh(chance), chance.choice(list(loop["state"]["vars"]))
    new = chance.choice(
        (
            shell(name, "echo here"),
            shell(name, f"echo ${{state.{variable}}}"),
            shell(name, "echo done > log"),
            {"id": name, "kind": "breakpoint", "ask": "Sure?"},
            {"id": name, "kind": "sleep", "for": "1m"},
            {"id": name, "kind": "sleep", "until": chance.choice(("inputs.careful", *TESTS[:2]))},
            {**deepcopy(chance.choice((step, *STEPS))), "id": name},
        )
    )
    body.insert(
        chance.randint(0, len(body)), new | ({"when": condition(chance)} if chance.random() < 0.5 else {})
    )


@edit(3)
def change_a_write(chance, loop, body, step):
    variables = loop["state"]["vars"]
    if chance.random() < 0.3:
        variables[_fresh(chance)] = {"type": "int", "init": 0}
    name = chance.choice([*variables, *list(variables)[-1:] * 3])
    value = {"int": chance.randint(0, 3), "boolean": True, "list": ["a", "b"], "string": "fine"}.get(
        variables[name]["type"], chance.choice(re.findall(r"\w+", variables[name]["type"])[1:] or [None])
    )
    holder, key, change = chance.choice(
        (
            (variables, name, {"init": value}),
            (step, "on_done", {"set": {name: value}}),
            (step, "on_done", {"incr": name}),
            (step, "save", {name: chance.choice(("$.errors", "$.status", "$.other"))}),
        )
    )
    if holder is variables or step["kind"] in ("shell", "http", "agent"):
        holder[key] = holder.get(key, {}) | change


@edit()
def change_a_declaration(chance, loop, body, step):
    loop["inputs"][chance.choice(("careful", "region"))].update(
        chance.choice(({"required": True}, {"default": None}))
    )
    for variable in loop["state"]["vars"].values():
        if variable["type"] == "enum[red,amber,green]" and chance.random() < 0.5:
            variable["type"] = chance.choice(("enum[red,amber]", "string"))


@edit(4)
def change_what_a_step_does(chance, loop, body, step):
    options = {
        "agent": (
            {"prompt": f"{step.get('prompt')} Be brief."},
            {"allowed-tools": ["Read"]},
            {"allowed-tools": ["Bash"]},
            {"harness": "claude-code"},
        ),
        "shell": ({"cmd": f"{step.get('cmd')} --force"}, {"cmd": "true"}),
        "breakpoint": (
            {"strategy": "single"},
            {"strategy": "quorum"},
            {"auto_approve_in": ["nonInteractive"]},
            {"ask": "Fine?"},
        ),
        "sleep": ({"for": "1s"}, {"for": "10m"}),
        "reduce": ({"over": "state.summary"},),
        "http": ({"envelope": True},),
    }
    step.update(chance.choice(options[step["kind"]]))


@edit()
def ask_by_a_gates_entry(chance, loop, body, step):
    if step["kind"] == "breakpoint" and len(body) > 1:
        after = body[body.index(step) - chance.choice((1, 1, 2))]["id"]
        body.remove(step)
        entry = {key: value for key, value in step.items() if key not in ("id", "kind")}
        loop.setdefault("gates", []).append(entry | {"after": after})
