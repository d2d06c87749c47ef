"""Generated loops, against slow and simple ways to get the same answers."""

from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st

from evolve.analysis.facts import Facts
from evolve.analysis.running.program import Program
from evolve.analysis.scenarios import ScenarioWorld
from evolve.analysis.verification import verify
from evolve.spec.values import UNDEFINED, same_json
from tests.analysis.loops import AMBER, RED, loop, reduce, spec_of, step, wait

VARIABLES = """\
    ok: {type: boolean, init: false}, tries: {type: int, init: 0}, flag: {type: boolean, init: false},
    log: {type: list, init: []}, twin: {type: list, init: []}, unset: {type: int}"""
TESTS = st.sampled_from(
    [
        *(RED, AMBER, "state.status != 'idle'", "state.ok", "!state.ok", "state.flag", "!state.flag"),
        *("state.tries == 2", "state.tries > 0", "iteration == 1", "iteration > 1"),
    ]
)
GUARDS = st.just("") | TESTS | st.tuples(TESTS, st.sampled_from([" && ", " || "]), TESTS).map("".join)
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


def steps_doing(actions):
    return st.tuples(GUARDS, st.sampled_from(actions)).map(lambda pair: lambda name: step(name, *pair))


RISKY_STEPS = st.one_of(
    steps_doing(HARMLESS + RISKY),
    steps_doing(RISKY),
    st.tuples(TESTS, GUARDS).map(lambda pair: lambda name: wait(name, *pair)),
    GUARDS.map(lambda guard: lambda name: reduce(name, "state.twin", step(f"{name}-inner"), when=guard)),
)


def loops(steps):
    def built(makers):
        made = [make(f"s{index}") for index, make in enumerate(makers)]
        checks = step("check", rest="save: {ok: $.ok}")
        return spec_of(loop(VARIABLES, checks, *made, caps="max_iterations: 3"))

    return st.lists(steps, min_size=1, max_size=6).map(built)


def run(program, turns, body, *, restart=False):
    return program.finish(program.start(ScenarioWorld(turns)), body, restart=restart)


@settings(max_examples=40)
@given(loops(steps_doing(HARMLESS)))
def test_the_steps_reached_are_those_that_some_typed_results_reach(spec):
    program = Program(spec)
    turns = [
        {"probe": {"status": status}, "check": {"ok": ok}}
        for status, ok in product(("idle", "red", "amber", "done"), (True, False))
    ]
    reachable = set().union(*(run(program, each, program.body).entered for each in product(turns, repeat=3)))

    directed = Facts(spec).directed

    assert set(directed.unreached) == program.placed.keys() - reachable
    assert directed.failures == ()


@given(loops(RISKY_STEPS))
def test_every_witness_replays(spec):
    for failure in Facts(spec).directed.failures:
        replayed = verify(Program(spec), failure.scenario).failures
        assert (failure.step, failure.way) in [(each.step, each.way) for each in replayed]


RESULTS = st.fixed_dictionaries(
    {}, optional={"status": st.sampled_from(["red", "amber"]), "ok": st.booleans(), "log": st.just(["a"])}
)
TURNS = st.lists(
    RESULTS.map(lambda result: dict.fromkeys(["probe", "check", *(f"s{n}" for n in range(6))], result)),
    min_size=1,
    max_size=3,
)


class StoringWorld(ScenarioWorld):
    """Puts the whole state through JSON after every iteration."""

    def keep(self, run):
        stored = run.stored_state()
        run.state.update({name: stored.get(name, UNDEFINED) for name in run.state})


@given(loops(RISKY_STEPS), TURNS)
def test_a_restart_of_the_active_steps_ends_as_all_steps_do_from_the_whole_stored_state(spec, turns):
    program = Program(spec)

    quick = run(program, turns, program.active_body, restart=True)
    thorough = program.finish(program.start(StoringWorld(turns)), program.body)

    assert (quick.status, quick.iteration) == (thorough.status, thorough.iteration)
    assert same_json(quick.stored_state(), thorough.stored_state())
