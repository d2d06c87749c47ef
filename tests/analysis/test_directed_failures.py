"""What directed verification holds against a loop, and what it only warns of."""

import pytest

from evolve.analysis import directed
from evolve.analysis.running.program import Program
from evolve.analysis.verification import verify
from tests.analysis.loops import AMBER, RED, facts_of, loop, reduce, step, wait

TRIES = "tries: {type: int, init: 0}"
RETRY = step("retry", RED, "on_done: {incr: tries}")
SIZE = "size: {type: int, init: 9}"
MEASURE = step("measure", rest="save: {size: $.size}")
LOG = "log: {type: list, init: []}"
DOUBLE = "on_done: {set: {text: '${state.text}${state.text}'}}"
TEXT = "text: {type: string, init: a}"

ASK = step("ask", rest="save: {more: $.more, links: $.links}")
GROW = "on_done: {append: {log: x}}"


def worklist(*steps):
    variables = (
        f"{LOG}, more: {{type: boolean, init: true}}, go: {{type: boolean}}, links: {{type: list, init: []}}"
    )
    return loop(variables, step("seed", RED, GROW), reduce("bad", "state.log", *steps))


CERTAIN = {
    "a reduce over a number": ("not-iterable", loop(TRIES, reduce("bad", "state.tries", when=RED))),
    "after several iterations": (
        "not-iterable",
        loop(TRIES, RETRY, reduce("bad", "state.tries", when="state.tries > 7")),
    ),
    "late in a long loop with many steps": (
        "not-iterable",
        loop(
            f"{TRIES}, {SIZE}",
            *(step(f"s{n}", RED, "on_done: {incr: size}") for n in range(200)),
            RETRY,
            reduce("bad", "state.tries", when="state.tries > 30"),
        ),
    ),
    "near the end of 1,000 iterations": (
        "not-iterable",
        loop("", reduce("bad", "iteration", when=f"{RED} && iteration == 900"), caps="max_iterations: 1000"),
    ),
    "after more items than short lists bring": (
        "not-iterable",
        loop(
            f"{TRIES}, {LOG}",
            step("find", rest="save: {log: $.log}"),
            reduce("each", "state.log", step("count", rest="on_done: {incr: tries}"), when="state.log"),
            reduce("bad", "state.tries", when="state.tries > 100"),
        ),
    ),
    "behind an input": (
        "not-iterable",
        loop("", reduce("bad", "inputs.depth", when="inputs.depth > 2"), inputs="depth: {type: int}"),
    ),
    "behind a json value that it does not reduce": (
        "not-iterable",
        loop(
            f"{TRIES}, found: {{type: json}}",
            step("find", rest="save: {found: $.found}"),
            reduce("bad", "state.tries", when="state.found.count > 0"),
        ),
    ),
    "a json value that nothing saves": (
        "not-iterable",
        loop("plan: {type: json, init: {a: 1}}", reduce("bad", "state.plan", when=RED)),
    ),
    "inside a list that starts empty": (
        "not-iterable",
        loop(
            TRIES, reduce("each", "inputs.files", reduce("bad", "state.tries")), inputs="files: {type: list}"
        ),
    ),
    "an append after a set": (
        "not-a-list",
        loop(
            LOG,
            step("bad", AMBER, "on_done: {append: {log: x}}"),
            step("clear", RED, "on_done: {set: {log: ''}}"),
        ),
    ),
    "a wait that its guard rules out": ("never-wakes", loop("", wait("bad", AMBER, RED))),
    "a wait that no env can end": ("never-wakes", loop("", wait("bad", f"env.GO && {AMBER}", RED))),
    "a worklist that grows on an answer from outside it": (
        "work-limit",
        worklist(ASK, step("grow", f"{RED} || state.more", GROW)),
    ),
    "a worklist that also grows unasked": (
        "work-limit",
        worklist(ASK, step("grow", "state.more", GROW), step("always", rest=GROW)),
    ),
    "a wait for a result": ("never-wakes", loop(SIZE, MEASURE, wait("bad", "state.size < 5", RED))),
    "a wait for an earlier phase": (
        "never-wakes",
        loop(
            "ready: {type: boolean, init: false}",
            step("prepare", AMBER, "on_done: {set: {ready: true}}"),
            wait("bad", "state.ready", RED),
        ),
    ),
    "a reduce over env": ("not-iterable", loop("", reduce("bad", "env.FILES", when=RED))),
    **{
        f"behind a template, when {guard}": (
            "not-iterable",
            loop(
                f"{SIZE}, {TEXT}",
                MEASURE,
                step("copy", rest=f"on_done: {{set: {{text: '{template}'}}}}"),
                reduce("bad", "state.size", when=guard),
            ),
        )
        for template, guard in [
            ("v${state.size}", "state.text == 'v3'"),
            ("${state.size}", "state.text > 10"),
        ]
    },
    "at the end of a long chain of results": (
        "not-iterable",
        loop(
            ", ".join(f"ok{n}: {{type: boolean, init: {'false' if n else 'true'}}}" for n in range(41)),
            *(step(f"s{n}", f"state.ok{n}", f"save: {{ok{n + 1}: $.ok}}") for n in range(40)),
            reduce("bad", "iteration", when="state.ok40"),
        ),
    ),
    "a wait for a counter": ("never-wakes", loop(TRIES, RETRY, wait("bad", "state.tries > 3", RED))),
    "a wait that a counter outgrows": (
        "never-wakes",
        loop(TRIES, RETRY, wait("bad", "state.tries < 9", RED)),
    ),
    "a counter with no init": (
        "resume-unstable",
        loop("n: {type: int}", step("bad", RED, "on_done: {incr: n}")),
    ),
    "one list under two names": (
        "resume-unstable",
        loop(
            f"{LOG}, copy: {{type: list, init: []}}",
            step("bad", "state.status == 'red' && iteration == 0", "save: {log: $.log, copy: $.log}"),
            step("note", "iteration == 1", "on_done: {append: {log: x}}"),
        ),
    ),
    "text that doubles": ("size-limit", loop(TEXT, step("bad", RED, DOUBLE))),
    "text that doubles now and then": (
        "size-limit",
        loop(TEXT, step("bad", f"{RED} && iteration % 10 == 0", DOUBLE), caps="max_iterations: 1000"),
    ),
    "text that doubles between changes of status": (
        "size-limit",
        loop(
            TEXT,
            step("bad", RED, DOUBLE),
            caps="max_iterations: 60, no_progress: {fingerprint: state.status, max_repeats: 3}",
        ),
    ),
    "text that doubles short of the exit": (
        "size-limit",
        loop(f"{TEXT}, {SIZE}", MEASURE, step("bad", "state.size < 5", DOUBLE), until="state.size == 4"),
    ),
    "a reduce that appends to its own list": (
        "work-limit",
        loop(
            LOG,
            step("find", RED, "save: {log: $.log}"),
            reduce("bad", "state.log", step("more", rest="on_done: {append: {log: x}}")),
        ),
    ),
}

ASSUMED = {
    "a wait for env": ("a change to `env.GO`", loop("", wait("bad", "env.GO == 'yes'", RED))),
    "a wait for an input or a result": (
        "a change to `inputs.go`",
        loop("", wait("bad", f"inputs.go || {AMBER}", RED), inputs="go: {type: boolean}"),
    ),
    "a worklist that grows while a command says so": (
        "`ask` giving the same answer",
        worklist(ASK, step("grow", "state.more", GROW)),
    ),
    "a worklist that grows by way of a flag": (
        "`ask` giving the same answer",
        worklist(
            step("clear", rest="on_done: {set: {go: false}}"),
            ASK,
            step("flag", "state.more", "on_done: {set: {go: true}}"),
            step("grow", "state.go", GROW),
        ),
    ),
    "a crawl that queues the links of each page": (
        "`ask` giving the same answer",
        worklist(ASK, reduce("each", "state.links", step("grow", rest=GROW), alias="link")),
    ),
    "a wait for env, behind an input": (
        "a change to `env.GO`",
        loop("", wait("bad", "env.GO == 'yes'", "inputs.careful"), inputs="careful: {type: boolean}"),
    ),
    "a wait for an input that holds by default": (
        "a change to `inputs.go`",
        loop("", wait("bad", "inputs.go", RED), inputs="go: {type: boolean, default: true}"),
    ),
    "a wait for part of a json value": (
        "made-up shape for `state.found`",
        loop(
            "found: {type: json}",
            step("find", rest="save: {found: $.found}"),
            wait("bad", "state.found.ready", RED),
        ),
    ),
    "a json value of the wrong shape": (
        "made-up shape for `state.found`",
        loop(
            "found: {type: json}",
            step("find", rest="save: {found: $.found}"),
            reduce("bad", "state.found", when="state.found == 3"),
        ),
    ),
    "a list as long as a guard asks for": (
        "made-up long value for `state.log`",
        loop(
            LOG,
            step("find", RED, "save: {log: $.log}"),
            step("warn", "state.log.length > 2000"),
            reduce("bad", "state.log", reduce("pairs", "state.log", alias="other")),
        ),
    ),
    "paths that no result can satisfy": (
        "gives `state.log` no value of its type",
        loop(
            f"{SIZE}, {LOG}",
            step("bad", RED, "save: {size: $.found.count, log: $.found}, on_done: {append: {log: x}}"),
        ),
    ),
}


def only_failure(source):
    facts = facts_of(source)
    assert facts.baseline.failures == ()
    (failure,) = facts.directed.failures
    replayed = verify(Program(facts.spec), failure.scenario).failures
    assert (failure.step, failure.way) in [(each.step, each.way) for each in replayed]
    return failure


@pytest.mark.parametrize("name", CERTAIN)
def test_a_failure_names_its_step_and_its_witness_replays(name):
    way, source = CERTAIN[name]

    failure = only_failure(source)

    assert (failure.step, failure.way, failure.assumption) == ("bad", way, None)


@pytest.mark.parametrize("name", ASSUMED)
def test_a_failure_that_the_real_world_may_avoid_says_what_it_assumes(name):
    assumption, source = ASSUMED[name]

    failure = only_failure(source)

    assert failure.step == "bad"
    assert assumption in failure.assumption


def test_the_packages_worked_example_is_true():
    body = "\n".join(line for line in directed.__doc__.splitlines() if line.startswith("    - "))
    variables = "status: {type: string}, errors: {type: int}"
    head = f"loopspec: '0.1'\nid: a\npattern: react\nstate: {{vars: {{{variables}}}}}"

    failure = only_failure(f"{head}\nbody:\n{body}\nterminate: {{signal: oracle, until: iteration > 3}}")

    assert (failure.step, failure.assumption) == ("each", None)
    assert failure.witness == 'probe gives {"state": "red", "errors": 0}'


def test_steps_after_a_wait_are_reached_by_results_that_end_it():
    source = loop(SIZE, MEASURE, wait("w", "state.size < 5", RED), step("after", RED))

    assert facts_of(source).directed.unreached == ()


def test_a_baseline_failure_is_not_reported_again():
    facts = facts_of(loop(TRIES, reduce("bad", "state.tries")))

    assert [failure.step for failure in facts.baseline.failures] == ["bad"]
    assert facts.directed.failures == ()


def test_one_failure_does_not_hide_another_behind_a_different_guard():
    source = loop(TRIES, reduce("first", "state.tries", when=RED), wait("second", "false", AMBER))

    assert [failure.step for failure in facts_of(source).directed.failures] == ["first", "second"]
