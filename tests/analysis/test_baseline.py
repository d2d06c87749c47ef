"""The dry run in which every effect gives `{}`."""

import pytest

from evolve.analysis.running.program import Program
from evolve.analysis.scenarios import ScenarioWorld
from evolve.analysis.verification import verify
from tests.analysis.loops import facts_of, loop, reduce, spec_of, step

NOTE = step("note", rest="on_done: {append: {log: x}}")


def ending(source, **given):
    program = Program(spec_of(source))
    return program.finish(program.start(ScenarioWorld([{}]), **given), program.body)


def verdict(source):
    baseline = facts_of(source).baseline
    return baseline.bounded, baseline.deterministic, baseline.resume_stable


def test_an_input_takes_its_default_or_a_stand_in():
    inputs = (
        "a: {type: int}, b: {type: number}, c: {type: boolean}, d: {type: list}, e: {type: json}, "
        "f: {type: string}, g: {type: 'enum[p,q]'}, h: {type: int, default: 7}"
    )

    given = ending(loop("", inputs=inputs)).scope["inputs"]

    assert given == {"a": 0, "b": 0, "c": False, "d": [], "e": [], "f": "x", "g": "x", "h": 7}


def test_at_most_a_thousand_iterations_run_and_the_loop_is_still_bounded():
    source = loop("", caps="max_iterations: 1000000")

    assert (ending(source).iteration, ending(source).cap) == (1000, "max_iterations")
    assert verdict(source) == (True, True, True)


def test_sleeping_uses_up_the_wallclock_budget():
    run = ending(
        loop("", "id: nap, kind: sleep, for: 20m", caps="max_iterations: 9, budget: {wallclock: 1h}")
    )

    assert (run.status, run.cap, run.iteration) == ("paused", "wallclock-budget", 3)


def test_an_inner_reduce_gives_the_alias_back():
    inner = reduce("inner", "'xy'")
    after = step("after", rest="on_done: {append: {log: '${item}'}}")
    source = loop(
        "log: {type: list, init: []}", reduce("outer", "'a😀'", inner, after), caps="max_iterations: 1"
    )

    assert ending(source).state["log"] == ["a", "😀"]


@pytest.mark.parametrize(
    "source",
    [
        loop("log: {type: list, init: []}", NOTE),
        loop("log: {type: list, init: []}", step("reset", rest="on_done: {set: {log: [a]}}"), NOTE),
        loop("log: {type: list, init: &shared []}, other: {type: list, init: *shared}", NOTE),
        loop("n: {type: int, init: null}", step("count", rest="on_done: {incr: n}")),
        loop("n: {type: int, init: 5}", step("lose", rest="save: {n: $.n}, on_done: {incr: n}")),
        loop(
            "n: {type: int, init: 5}",
            step("lose", "iteration == 0", "save: {n: $.n}"),
            until="state.n == 5 && iteration",
        ),
    ],
    ids=["append to init", "append to a set list", "anchored init", "null counter", "NaN anew", "undefined"],
)
def test_state_that_comes_back_from_json_is_deterministic_and_resume_stable(source):
    assert verdict(source) == (True, True, True)


def test_variables_that_share_an_anchor_do_not_share_a_list():
    source = loop("log: {type: list, init: &shared []}, other: {type: list, init: *shared}", NOTE)

    assert ending(source).state["other"] == []


@pytest.mark.parametrize(
    "source",
    [
        loop("n: {type: int}", step("bad", rest="on_done: {incr: n}")),
        loop("n: {type: int}", step("bad", "iteration == 0", "on_done: {incr: n}"), until="state.n == null"),
        loop(
            "a: {type: json, init: 1}, b: {type: json, init: 2}",
            step("bad", rest="save: {a: $, b: $}"),
            until="state.a == state.b",
        ),
    ],
    ids=["NaN counts on from null", "NaN is not null", "identity"],
)
def test_what_json_loses_makes_a_loop_unstable(source):
    facts = facts_of(source)

    assert verdict(source) == (True, True, False)
    assert [(each.step, each.way) for each in facts.baseline.failures] == [("bad", "resume-unstable")]
    assert [part.points for part in facts.score.parts][-2:] == [0, 15]


def test_a_run_that_leaks_into_the_next_is_not_deterministic():
    class Leaky(Program):
        runs = 0

        def start(self, *given):
            run = super().start(*given)
            run.state["n"] = self.runs = self.runs + 1
            return run

    assert not verify(Leaky(spec_of(loop("n: {type: int, init: 0}")))).deterministic
