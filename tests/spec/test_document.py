import re

import pytest

from evolve.spec import limits
from evolve.spec.document import read_spec
from evolve.spec.model import Budget
from evolve.spec.values import UNDEFINED
from evolve.spec.walks import sites, steps, writers
from tests.corpus import PROJECT, base, rows
from tests.spec.helpers import codes, minimal

EVERY_PLACE = """
loopspec: "0.1"
id: every-place
pattern: react
state:
  vars: { n: { type: int }, seen: { type: list, init: [] }, text: { type: string } }
body:
  - id: each
    kind: reduce
    when: iteration
    over: state.seen
    body:
      - { id: run, kind: shell, when: item, cmd: a, args: [b], save: { n: $.n } }
      - id: think
        kind: agent
        harness: llm
        prompt: c
        on_done: { append: { seen: [literal] }, set: { text: d }, incr: n }
  - { id: send, kind: http, request: { method: POST, url: e, headers: { H: f }, body: g } }
  - { id: confirm, kind: breakpoint, ask: h }
  - { id: wait, kind: sleep, until: state.n }
terminate: { signal: oracle, until: state.n, on_exit: { kind: shell, cmd: i } }
caps: { max_iterations: 1, no_progress: { fingerprint: state.n, max_repeats: 1 } }
gates: [{ when: state.n, ask: j }]
observe: { hooks: { completed: { kind: http, request: { method: GET, url: k } } } }
"""


def report(document):
    lines = [
        f"{each.line}:{each.column} {kind} {each.code} {each.path}".rstrip()
        + f"\n  {each.message}\n  {each.help}\n"
        for kind, found in (("error", document.problems), ("warning", document.warnings))
        for each in found
    ]
    return "".join(lines)


@pytest.mark.golden_test("../../golden/spec/*.yml")
def test_a_file_gets_all_its_problems_at_once(golden):
    document = read_spec(golden["spec"].encode())
    assert sorted({each.code for each in document.problems + document.warnings}) == golden["codes"]
    assert report(document) == golden.out["report"]


@pytest.mark.parametrize("row", rows("specs"), ids=lambda row: row["name"])
def test_a_recorded_spec_gets_the_recorded_errors_and_cap(row):
    document = read_spec(row["yaml"].encode())
    assert sorted(set(codes(document))) == sorted(row["errors"])
    assert (document.spec and document.spec.caps.max_iterations) == row.get("maxIterations")


def test_defaults_spelled_out_change_nothing():
    spelled = """
meta: { name: bare-minimum, version: 0.1.0 }
target: { runtime: standalone, emit: [cli, skill, doctor] }
schedule: { mode: manual }
observe: { trace: journal }
retry: { max: 0, backoff_ms: 1000 }
"""
    empty = ("cmd: make test", "cmd: make test, when: '', on_done: { incr: '' }")
    assert minimal(empty, ("  vars:", "  store: journal\n  vars:"), then=spelled).spec == minimal().spec


@pytest.mark.parametrize(
    ("pattern", "mode", "iterations", "wallclock"),
    [
        ("react", "manual", 25, "1h"),
        ("poll-until", "manual", 288, "24h"),
        ("map-reduce", "watch", 288, "24h"),
    ],
)
def test_a_spec_without_caps_gets_injected_ones(pattern, mode, iterations, wallclock):
    caps = minimal(("react", pattern), then=f"schedule: {{ mode: {mode} }}").spec.caps
    assert (caps.injected, caps.max_iterations, caps.on_cap_exceeded) == (True, iterations, "breakpoint")
    assert caps.budget == Budget(200_000, 5, wallclock)


@pytest.mark.parametrize(("more", "declared"), [("", False), (", budget: { wallclock: '' }", True)])
def test_explicit_caps_get_no_injected_budget(more, declared):
    caps = minimal(then=f"caps: {{ max_iterations: 3, injected: true{more} }}").spec.caps
    assert (caps.injected, caps.budget.declared) == (False, declared)
    assert (caps.budget.tokens, caps.budget.usd, caps.budget.wallclock) == (None, None, None)


def test_absent_differs_from_null_and_from_empty():
    spec = minimal(
        ("init: 1 }", "init: null }\n    other: { type: int }"),
        step="{ id: a, kind: shell, cmd: x, args: [] }",
    ).spec
    assert [variable.init for variable in spec.state.vars.values()] == [None, UNDEFINED]
    assert [step.args for step in spec.body] == [None, ()]


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ("{ id: a, kind: reduce, over: state.code, as: eval, body: [] }", ["bad-alias"]),
        ("{ id: a, kind: reduce, over: state.code, as: arguments, body: [] }", ["bad-alias"]),
        ("{ id: a, kind: reduce, over: state.code, as: __proto__, body: [] }", ["bad-alias"]),
        ("{ id: a, kind: reduce, over: item.parts, body: [] }", ["bad-ref"]),
        (
            "{ id: a, kind: reduce, over: env, body: [{ id: b, kind: reduce, over: item, body: [] }] }",
            ["bad-alias"],
        ),
        (
            "{ id: a, kind: reduce, over: env, body: [{id: b, kind: reduce, over: item, as: c, body: []}] }",
            [],
        ),
        ("{ id: a, kind: reduce, over: env, when: item, body: [] }", ["bad-ref"]),
        ("{ id: a, kind: reduce, over: env, body: [{ id: test, kind: sleep, for: 1s }] }", ["dup-id"]),
        ("{ id: a, kind: shell, cmd: x, save: { code: $.__proto__ } }", ["bad-binding"]),
        ("{ id: __proto__, kind: sleep, for: 1s }", ["bad-id"]),
        ('{ id: "a\\n", kind: sleep, for: 1s }', ["bad-id"]),
        ("{ id: a, kind: sleep, for: 1s, when: ' ' }", ["bad-expr"]),
        ("{ id: a, kind: sleep, for: 1s, when: null }", ["shape"]),
    ],
)
def test_a_step_that_loopy_could_read_two_ways_is_refused(step, expected):
    assert codes(minimal(step=step)) == expected


def exit_action(unused):
    return ("terminate: {", f"terminate: {{ on_exit: {{ kind: shell, cmd: x, {unused} }},")


def hook(template):
    return f"observe: {{ hooks: {{ completed: {{ kind: shell, cmd: '{template}' }} }} }}"


BROKEN_BODY = "{ id: a, kind: http, request: { method: POST, url: u, body: { text: '${' } } }"


@pytest.mark.parametrize(
    ("document", "expected"),
    [
        (minimal(then="gates: [{ ask: '' }]"), ["shape"]),
        (minimal(then="inputs: { a: { type: 'enum[a]b]' } }"), ["bad-type"]),
        (minimal(then="schedule: { mode: manual, cron: '' }"), []),
        (minimal(then="schedule: { mode: cron, cron: '' }"), ["cron-missing"]),
        (minimal(exit_action("prompt: '${'")), ["bad-expr"]),
        (minimal(exit_action("request: { method: GET, url: u, body: '${state.gone}' }")), ["bad-ref"]),
        (minimal(exit_action("prompt: '${state.code}'")), []),
        (minimal(then=hook("${")), ["bad-expr"]),
        (minimal(then=hook("${class.name}")), ["bad-ref"]),
        (minimal(then=hook("${process.env.class}")), []),
        (minimal(step=BROKEN_BODY, then="target: { runtime: babysitter }"), ["bad-expr"]),
        (minimal(step=BROKEN_BODY), []),
    ],
)
def test_a_spec_is_valid_only_if_loopy_validates_and_compiles_it(document, expected):
    assert codes(document) == expected


@pytest.mark.parametrize(
    ("target", "expected"), [("standalone", "literal-template"), ("babysitter", "tools-ignored")]
)
def test_warnings_follow_the_target(target, expected):
    steps = """{ id: a, kind: agent, harness: claude-code, prompt: p, allowed-tools: [Read] }
  - { id: b, kind: http, request: { method: POST, url: u, body: { code: '${state.code}' } } }"""
    document = minimal(step=steps, then=f"target: {{ runtime: {target} }}")
    assert [warning.code for warning in document.warnings] == [expected]


def test_a_path_leads_to_its_line_or_the_nearest_one():
    document = read_spec(base("ship-watch").encode())
    assert document.locate(("caps", "budget", "usd")) == (48, 34)
    assert document.locate(("body", 1, "allowed-tools")) == (27, 5)
    assert document.locate(("body", 3, "args", 0)) == (34, 5)
    assert document.locate(("gates", 0)) == (1, 1)
    assert document.label(("body", 1, "allowed-tools", 0)) == "body[repair].allowed-tools[0]"


def test_the_walk_over_sites_finds_every_place():
    document = read_spec(EVERY_PLACE.encode())
    assert [(site.place, document.label(site.path), *site.aliases) for site in sites(document.spec)] == [
        ("when", "body[each].when"),
        ("over", "body[each].over"),
        ("when", "body[each].body[run].when", "item"),
        ("command", "body[each].body[run].cmd", "item"),
        ("argument", "body[each].body[run].args[0]", "item"),
        ("prompt", "body[each].body[think].prompt", "item"),
        ("state", "body[each].body[think].on_done.set.text", "item"),
        ("url", "body[send].request.url"),
        ("header", "body[send].request.headers.H"),
        ("body", "body[send].request.body"),
        ("ask", "body[confirm].ask"),
        ("wake", "body[wait].until"),
        ("until", "terminate.until"),
        ("command", "terminate.on_exit.cmd"),
        ("fingerprint", "caps.no_progress.fingerprint"),
        ("when", "gates[0].when"),
        ("ask", "gates[0].ask"),
        ("url", "observe.hooks.completed.request.url"),
    ]


def test_steps_and_writers_come_in_running_order():
    spec = read_spec(EVERY_PLACE.encode()).spec
    assert [placed.step.id for placed in steps(spec)] == ["each", "run", "think", "send", "confirm", "wait"]
    assert [(writer.how, writer.variable, writer.by.guards) for writer in writers(spec)] == [
        ("save", "n", ("iteration", "item")),
        ("incr", "n", ("iteration",)),
        ("set", "text", ("iteration",)),
        ("append", "seen", ("iteration",)),
    ]


def test_the_manual_has_a_clean_example_and_every_code_and_limit():
    page = (PROJECT / "docs" / "loopspec.md").read_text(encoding="utf-8")
    example = read_spec(re.search(r"```yaml\n(.*?)```", page, re.DOTALL)[1].encode())
    assert example.problems + example.warnings == ()
    goldens = "".join(
        path.read_text(encoding="utf-8") for path in (PROJECT / "golden" / "spec").glob("*.yml")
    )
    seen = {
        *re.findall(r" (?:error|warning) ([a-z-]+)", goldens),
        *(c for r in rows("specs") for c in r["errors"]),
    }
    stated = [f"{value:,}" for name, value in vars(limits).items() if name.startswith("MAX_")]
    assert [each for each in (*(f"`{code}`" for code in seen), *stated) if each not in page] == []


@pytest.mark.parametrize(
    ("step", "then", "remedy"),
    [
        ("{id: a, kind: sleep, for: 5}", "", "as in `5m`"),
        ("make test", "", "keys such as `kind`"),
        ("{id: a, kind: shell, cmd: x, on_done: {incr: state.code}}", "", "did you mean `code`?"),
        ("{id: a, kind: shell, cmd: x, when: state.code == True}", "", "write `true`"),
        ("{id: a, kind: shell, cmd: x, when: state.code == undefined}", "", "with `!`"),
        ("{id: a, kind: shell, cmd: 'cd ${HOME}'}", "", "`$HOME`"),
        (None, "inputs: {a: {type: bool}}", "did you mean `boolean`?"),
        (None, "inputs: {a: int}", "keys such as `type`"),
        (None, "schedule: {mode: cron, cron: 0 22-2 * * *}", "`22-23,0-2`"),
    ],
)
def test_a_common_slip_gets_its_remedy(step, then, remedy):
    (problem,) = minimal(step=step, then=then).problems
    assert remedy in problem.message + problem.help
