"""Runaway loops meet a limit that is named, and large honest ones do not."""

import pytest

from evolve.analysis.recipes import RECIPES
from tests.analysis.loops import RED, facts_of, loop, reduce, step

LONG = "max_iterations: 1000"
TEXT = "text: {type: string, init: a}"
LOG = "log: {type: list, init: [a]}"
AN_ITERATION = "work limit of 2,000,000 operations an iteration"
SIZE = "size limit of 8,000,000 characters"


def nested(depth, when=""):
    inner = step("inner")
    for level in range(depth):
        inner = reduce(f"r{level}", "'0123456789'", inner, when=when if level == depth - 1 else "")
    return inner


def setting(template):
    return step("grow", rest=f"on_done: {{set: {{text: '{template}'}}}}")


def appending(name, variable, value="x"):
    return step(name, rest=f"on_done: {{append: {{{variable}: '{value}'}}}}")


RUNAWAY = {
    "deeply nested reduces": (AN_ITERATION, loop("", nested(9))),
    "guarded nested reduces": (AN_ITERATION, loop("", nested(9, RED))),
    "nested reduces in every iteration": ("operations a run", loop("", nested(4), caps=LONG)),
    "a reduce that appends to its list": (
        AN_ITERATION,
        loop(LOG, reduce("r", "state.log", appending("a", "log"))),
    ),
    "lists that feed each other": (
        AN_ITERATION,
        loop(
            f"{LOG}, other: {{type: list, init: []}}",
            reduce("r", "state.log", appending("a", "other")),
            reduce("s", "state.other", appending("b", "log")),
        ),
    ),
    "text that doubles": (SIZE, loop(TEXT, setting("${state.text + state.text}"))),
    "text that grows a thousandfold": (SIZE, loop(TEXT, setting("${state.text}" * 1000))),
    "a list that takes in its own text": (SIZE, loop(LOG, appending("a", "log", "${state.log}"))),
    "a large value, turned into text again and again": (
        AN_ITERATION,
        loop(
            f"{TEXT}, a: {{type: list, init: &a [{'1,' * 100}]}}, b: {{type: list, init: [{'*a,' * 50}]}}",
            reduce("r", "state.a", setting("${state.b}")),
        ),
    ),
}


@pytest.mark.parametrize("name", RUNAWAY)
def test_a_runaway_loop_fails_naming_the_limit(name):
    limit, source = RUNAWAY[name]
    facts = facts_of(source)

    (failure,) = facts.baseline.failures + facts.directed.failures

    assert limit in failure.message
    assert failure.assumption is None


def test_steps_that_do_nothing_earn_a_runaway_no_more_work():
    idle = [step(f"idle{n}") for n in range(300)]

    assert facts_of(loop("", nested(4), *idle, caps=LONG)).baseline.work < 9_000_000


def test_a_run_that_was_given_up_shows_nothing():
    baseline = facts_of(loop("", nested(9))).baseline

    assert (baseline.bounded, baseline.deterministic, baseline.resume_stable) == (False, False, False)


def test_a_limit_met_in_an_approval_is_put_down_to_the_reduce_around_it():
    source = loop(f"text: {{type: string, init: {'a' * 100_000}}}", reduce("r", "'a'", step("inner")))
    source += f"gates: [{{after: inner, ask: Go, when: {' + '.join(['state.text'] * 100)}}}]"

    assert [failure.step for failure in facts_of(source).baseline.failures] == ["r"]


def test_fixtures_stop_at_the_first_that_goes_past_a_limit():
    first, *rest = facts_of(loop("", nested(9))).replay(RECIPES["repo-health-doctor"])

    assert AN_ITERATION in first.detail
    assert {(each.passed, each.detail) for each in rest} == {
        (False, "not run, since `success` went past a limit")
    }


BUSY = "save: {size: $.size}, on_done: {incr: count, append: {log: 'step done in ${iteration}'}}"
BUSY_VARIABLES = f"{LOG}, size: {{type: int, init: 0}}, count: {{type: int, init: 0}}"

LARGE = {
    "200 busy steps, 1,000 times": loop(
        BUSY_VARIABLES, *(step(f"s{n}", f"state.size != {n}", BUSY) for n in range(200)), caps=LONG
    ),
    "3,000 steps": loop(BUSY_VARIABLES, *(step(f"s{n}", RED if n % 2 else "", BUSY) for n in range(3000))),
    "a log that is kept, searched and fingerprinted": loop(
        f"{TEXT}, {LOG}",
        setting("${state.text} and another line of the log, written in iteration ${iteration}"),
        appending("a", "log", "item ${iteration}"),
        step(
            "b", "state.text != '' && 'item 5' in state.log && state.text.length > 9", "save: {status: $.s}"
        ),
        caps=f"{LONG}, no_progress: {{fingerprint: state.log, max_repeats: 3}}",
    ),
}


@pytest.mark.parametrize("name", LARGE)
def test_a_large_honest_loop_passes(name):
    facts = facts_of(LARGE[name])

    assert facts.baseline.failures + facts.directed.failures == ()
    assert facts.directed.unreached == ()
