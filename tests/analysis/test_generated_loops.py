"""Generated loops, against slow and simple ways to get the same answers."""

from functools import cache
from itertools import product
from random import Random

import pytest

from evolve.analysis.facts import Facts
from evolve.analysis.running.program import Program
from evolve.analysis.scenarios import ScenarioWorld
from evolve.analysis.verification import verify
from evolve.spec.values import UNDEFINED, same_json
from tests.analysis.loops import AMBER, RED, loop, reduce, spec_of, step, wait

VARIABLES = """\
    ok: {type: boolean, init: false}, tries: {type: int, init: 0}, flag: {type: boolean, init: false},
    log: {type: list, init: []}, twin: {type: list, init: []}, unset: {type: int}"""
TESTS = [
    *(RED, AMBER, "state.status != 'idle'", "state.ok", "!state.ok", "state.flag", "!state.flag"),
    *("state.tries == 2", "state.tries > 0", "iteration == 1", "iteration > 1"),
]
HARMLESS = ["", "on_done: {incr: tries}", "on_done: {set: {flag: true}}", "on_done: {set: {flag: false}}"]
RISKY = [
    "on_done: {incr: unset}",
    "on_done: {append: {log: '${state.unset}'}}",
    "on_done: {set: {log: 3}}",
    "on_done: {set: {log: []}}",
    "save: {log: $.log, twin: $.log}",
    "save: {log: $.log, unset: $.n}",
    "save: {flag: $.log.map}",
]


def guard(chance):
    pair = chance.choice([" && ", " || "]).join(chance.choices(TESTS, k=2))
    return chance.choice(["", chance.choice(TESTS), pair])


def harmless_step(chance, name):
    return step(name, guard(chance), chance.choice(HARMLESS))


def risky_step(chance, name):
    return chance.choice(
        [
            step(name, guard(chance), chance.choice(HARMLESS + RISKY)),
            step(name, guard(chance), chance.choice(RISKY)),
            wait(name, chance.choice(TESTS), guard(chance)),
            reduce(name, "state.twin", step(f"{name}-inner"), when=guard(chance)),
        ]
    )


def random_spec(chance, make_step):
    made = [make_step(chance, f"s{index}") for index in range(chance.randint(1, 6))]
    checks = step("check", rest="save: {ok: $.ok}")
    return spec_of(loop(VARIABLES, checks, *made, caps="max_iterations: 3"))


@cache
def risky_specs():
    return [random_spec(Random(seed), risky_step) for seed in range(100)]


def run(program, results, body, *, restart=False):
    return program.finish(program.start(ScenarioWorld(results)), body, restart=restart)


@pytest.mark.parametrize("seed", range(40))
def test_the_steps_reached_are_those_that_some_typed_results_reach(seed):
    spec = random_spec(Random(seed), harmless_step)
    program = Program(spec)
    results = [
        {"probe": {"status": status}, "check": {"ok": ok}}
        for status, ok in product(("idle", "red", "amber", "done"), (True, False))
    ]
    reachable = set().union(
        *(run(program, each, program.body).entered for each in product(results, repeat=3))
    )

    directed = Facts(spec).directed

    assert set(directed.unreached) == program.placed.keys() - reachable
    assert directed.failures == ()


def test_every_witness_replays():
    failures = [(spec, failure) for spec in risky_specs() for failure in Facts(spec).directed.failures]

    assert len(failures) >= 20
    for spec, failure in failures:
        replayed = verify(Program(spec), failure.scenario).failures
        assert (failure.step, failure.way) in [(each.step, each.way) for each in replayed], spec


def random_results(chance):
    result = {"status": chance.choice(["red", "amber"]), "ok": chance.random() < 0.5, "log": ["a"]}
    result = {key: value for key, value in result.items() if chance.random() < 0.7}
    return dict.fromkeys(["probe", "check", *(f"s{n}" for n in range(6))], result)


class StoringWorld(ScenarioWorld):
    """Puts the whole state through JSON after every iteration."""

    def keep(self, run):
        stored = run.stored_state()
        run.state.update({name: stored.get(name, UNDEFINED) for name in run.state})


def test_a_restart_of_the_active_steps_ends_as_all_steps_do_from_the_whole_stored_state():
    chance = Random(0)
    for program in map(Program, risky_specs()):
        results = [random_results(chance) for _ in range(chance.randint(1, 3))]

        quick = run(program, results, program.active_body, restart=True)
        thorough = program.finish(program.start(StoringWorld(results)), program.body)

        assert (quick.status, quick.iteration) == (thorough.status, thorough.iteration), program.spec
        assert same_json(quick.stored_state(), thorough.stored_state()), program.spec
