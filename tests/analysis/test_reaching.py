"""Directed verification gets into guarded steps, and finds no fault with an honest loop."""

import pytest

from evolve.analysis.running.program import EXIT_STEP
from tests.analysis.loops import AMBER, RED, facts_of, loop, reduce, step, wait
from tests.corpus import base, rows

TRIES = "tries: {type: int, init: 0}"
RETRY = step("retry", RED, "on_done: {incr: tries}")
SIZE = "size: {type: int, init: 0}"
MEASURE = step("measure", rest="save: {size: $.size}")
STRICT = "max_iterations: 40, no_progress: {fingerprint: state.status, max_repeats: 2}"


def saving(kind, *steps):
    return loop(f"found: {{type: {kind}}}", step("find", RED, "save: {found: $.found}"), *steps)


HONEST = {
    "an enum member": loop("", step("a", RED), step("b", AMBER)),
    "a number": loop(SIZE, MEASURE, step("a", "state.size > 17 && state.size < 19")),
    "a result of the iteration before": loop(SIZE, step("a", "state.size == 4"), MEASURE),
    "a result of a guarded step": saving("string", step("a", "state.found == 'leak'")),
    "a result kept from another status": saving("string", step("a", f"state.found == 'leak' && {AMBER}")),
    "a counter": loop(TRIES, RETRY, step("a", "state.tries >= 12")),
    "a counter and a status": loop(TRIES, RETRY, step("a", f"state.tries == 5 && {AMBER}")),
    "a counter past the no-progress cap": loop(TRIES, RETRY, step("a", "state.tries >= 12"), caps=STRICT),
    "two counters": loop(
        f"{TRIES}, naps: {{type: int, init: 0}}",
        RETRY,
        step("nap", AMBER, "on_done: {incr: naps}"),
        step("a", "state.tries > 3 && state.naps > 3"),
    ),
    "a late iteration": loop("", step("a", f"iteration == 38 && {RED}"), caps=STRICT),
    "a very late iteration": loop("", step("a", "iteration == 990"), caps="max_iterations: 1000"),
    "arithmetic on the iteration": loop("", step("a", f"iteration % 7 == 6 && {AMBER}")),
    "a result against a counter": loop(
        f"{TRIES}, {SIZE}", RETRY, MEASURE, step("a", "state.tries > 2 && state.size == state.tries")
    ),
    "a flag": loop(
        "seen: {type: boolean, init: false}",
        step("a", f"state.seen && {AMBER}"),
        step("see", RED, "on_done: {set: {seen: true}}"),
    ),
    "a copy of a result": loop(
        "last: {type: string, init: ''}",
        step("a", f"state.last == 'amber' && {RED}"),
        step("copy", rest="on_done: {set: {last: '${state.status}'}}"),
    ),
    "two results for one variable": loop(
        "fixed: {type: boolean, init: false}",
        step("reset", rest="on_done: {set: {fixed: false}}"),
        step("fix", RED, "on_done: {set: {fixed: true}}"),
        step("recheck", rest="save: {status: $.status}"),
        step("a", f"state.fixed && {AMBER}"),
    ),
    "phases": loop(
        f"phase: {{type: int, init: 0}}, {SIZE}",
        MEASURE,
        *(
            step(
                f"p{n}",
                f"state.phase == {n} && state.size == {n + 50}",
                f"on_done: {{set: {{phase: {n + 1}}}}}",
            )
            for n in range(30)
        ),
    ),
    "an input": loop("", step("a", "inputs.mode == 'deep'"), inputs="mode: {type: 'enum[quick,deep]'}"),
    "an input that the exit reads": loop(
        "", step("a", RED), until="iteration >= inputs.rounds", inputs="rounds: {type: int}"
    ),
    "an env name": loop("", step("a", "env.DEEP == '1'")),
    "all of env and meta": loop("", step("a", f"env && env.DEEP && meta && meta.name == 'sample' && {RED}")),
    "an input list": loop("", reduce("r", "inputs.files", step("a")), inputs="files: {type: list}"),
    "a saved list": saving("list, init: []", reduce("r", "state.found", step("a"))),
    "a long saved list": saving("list, init: []", step("a", "state.found.length > 4")),
    "a list and its length": loop(
        f"{SIZE}, files: {{type: list, init: []}}",
        step("scan", RED, "save: {size: $.files.length, files: $.files}"),
        reduce("r", "state.files", step("a"), when="state.size > 2"),
    ),
    "an element of a list": saving(
        "list, init: []", reduce("r", "state.found", step("a", "item.level == 3"))
    ),
    "a list that the loop builds": loop(
        "log: {type: list, init: []}",
        reduce("r", "state.log", step("a", "item == 'amber'")),
        step("note", "state.status != 'idle'", "on_done: {append: {log: '${state.status}'}}"),
    ),
    "nested reduces": saving(
        "list, init: []",
        reduce("r", "state.found", reduce("s", "group.files", step("a", "item.size > 9")), alias="group"),
    ),
    "a member of a json value": saving("json", step("a", "state.found.report.count > 2")),
    "a list in a json value": saving("json", reduce("r", "state.found.items", step("a"), when="state.found")),
    "a json value that is a list": saving("json", reduce("r", "state.found", step("a"), when=RED)),
    "a path with an index": loop(
        SIZE, step("measure", rest="save: {size: '$.runs[2].size'}"), step("a", "state.size == 3")
    ),
    "a whole result and its parts": loop(
        f"{SIZE}, raw: {{type: json}}, files: {{type: list, init: []}}",
        step("scan", RED, "save: {raw: $, size: $.size, files: $.files}"),
        reduce("r", "state.files", step("a"), when="state.size == 3 && state.raw.ok"),
    ),
    "a step that undoes its reduce's guard": loop(
        "", reduce("r", "'ab'", step("recheck", rest="save: {status: $.status}"), step("a", AMBER), when=RED)
    ),
    "a list that is emptied each iteration": loop(
        "log: {type: list, init: []}",
        step("reset", rest="on_done: {set: {log: []}}"),
        step("a", RED, "on_done: {append: {log: x}}"),
    ),
    "a wait that always holds": loop(TRIES, RETRY, wait("w", "state.tries > 0", RED), step("a", RED)),
    "the exit action": loop(TRIES, RETRY, until="state.tries > 6", on_exit="{kind: shell, cmd: bye}"),
    "two hundred different guards": loop(
        SIZE, MEASURE, *(step(f"s{n}", f"state.size == {n}") for n in range(200))
    ),
    **{name: base(name) for name in ("bare-minimum", "lint-sweep", "nightly-health", "ship-watch")},
}


@pytest.mark.parametrize("name", HONEST)
def test_every_step_is_reached_and_nothing_fails(name):
    facts = facts_of(HONEST[name])

    assert facts.baseline.failures == ()
    assert facts.directed.failures == ()
    assert facts.directed.unreached == ()


@pytest.mark.parametrize(
    "guard",
    ["false", "state.status == 'purple'", f"{RED} && {AMBER}", "state.tries > 40", "iteration == 40"],
)
def test_a_step_that_no_typed_results_reach_is_named(guard):
    directed = facts_of(loop(TRIES, RETRY, reduce("dead", "'ab'", step("inside"), when=guard))).directed

    assert directed.unreached == ("dead", "inside")
    assert directed.failures == ()


def test_an_exit_action_that_never_runs_is_named():
    source = loop("", until="state.status == 'purple'", on_exit="{kind: shell, cmd: bye}")

    assert facts_of(source).directed.unreached == (EXIT_STEP,)


def test_only_the_recorded_edits_that_break_a_loop_fail_verification():
    for row in rows("gates"):
        if "candidate-invalid" not in row["requires"]:
            facts = facts_of(row["candidate"])
            failures = facts.baseline.failures + facts.directed.failures
            assert bool(failures) == ("verification" in row["requires"]), row["name"]
            assert not any(failure.assumption for failure in failures), row["name"]
