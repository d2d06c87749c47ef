import json

import pytest

from evolve.analysis.fixtures import read_fixture, replay
from evolve.analysis.recipes import RECIPES
from tests.analysis.loops import facts_of, spec_of
from tests.corpus import PROJECT, base, edited


def fixture(status, agent_calls, **more):
    written = {"scenario": "s", "expect": {"status": status, "agent_calls": agent_calls}, **more}
    return read_fixture(json.dumps(written).encode())


def failing(source):
    facts = facts_of(source)
    return {each.scenario: each.detail for each in facts.replay(RECIPES[facts.recipe]) if not each.passed}


def test_json_and_yaml_as_people_save_it_read_alike():
    saved = "\ufeffscenario: s\r\neffect_results:\r\n- count: 0\r\n"
    saved += "expect: {status: completed, agent_calls: 2.0}\r\n"

    assert read_fixture(saved.encode()) == fixture("completed", 2, effect_results=[{"count": 0}])


def test_the_fixture_in_the_manual_passes():
    page = (PROJECT / "docs" / "verification.md").read_text(encoding="utf-8")
    example = page.split("```yaml")[1].split("```")[0]

    assert replay(spec_of(base("ship-watch")), read_fixture(example.encode())).passed


def test_inputs_go_over_the_defaults():
    one_package = fixture("completed", 1, inputs={"packages": ["api"]}, effect_results=[{"count": 0}])

    assert replay(spec_of(base("lint-sweep")), one_package).passed


def test_with_no_results_every_effect_gives_an_empty_mapping():
    assert replay(spec_of(base("lint-sweep")), fixture("stopped", 10)).passed


def test_the_reason_is_not_compared():
    written = b"{scenario: s, expect: {status: stopped, reason: anything, agent_calls: 10}}"

    assert replay(spec_of(base("lint-sweep")), read_fixture(written)).passed


def test_a_replay_leaves_its_fixture_unchanged():
    source = edited(base("lint-sweep"), ('save: { problems: "$.count" }', "save: { fixed: $.fixed }"))
    given = fixture("stopped", 10, effect_results=[{"fixed": []}])

    assert replay(spec_of(source), given).passed
    assert given.effect_results == ({"fixed": []},)


def test_a_spec_that_keeps_the_contract_passes_the_five_fixtures():
    replays = facts_of(base("nightly-health")).replay(RECIPES["repo-health-doctor"])

    assert [each.scenario for each in replays if each.passed] == [
        "success",
        "no-op",
        "cap",
        "malformed-evidence",
        "prompt-injection",
    ]


def test_a_failure_says_what_was_expected_and_what_happened():
    assert failing(edited(base("nightly-health"), ("exit-clean", "fail")))["cap"] == (
        "expected `stopped` with 0 agent calls, but it ended `failed` with 0 agent calls "
        "after 4 iterations, at the `no_progress` cap"
    )


def test_a_crash_is_told_with_its_step():
    assert failing(edited(base("nightly-health"), ("claude-code", "home-made"))) == {
        "success": "expected `completed` with 1 agent call, but it ended `failed` with 0 agent calls: "
        "in iteration 0, step `mend` calls the unknown harness `home-made`"
    }


def test_an_agent_that_runs_on_any_evidence_fails_the_injection_fixture():
    source = edited(base("nightly-health"), ("state.status == 'actionable'", "state.evidence"))

    assert "prompt-injection" in failing(source)


@pytest.mark.parametrize(
    ("source", "recipe"),
    [
        (base("nightly-health"), "repo-health-doctor"),
        (
            edited(base("nightly-health"), ("id: nightly-health", "id: docs-drift-sweep")),
            "repo-health-doctor",
        ),
        (edited(base("nightly-health"), ("repo-health-doctor", "home-made")), "home-made"),
        (edited(base("bare-minimum"), ("bare-minimum", "docs-drift-sweep")), "docs-drift-sweep"),
        (base("bare-minimum"), None),
    ],
    ids=["named", "named over the id", "unknown", "by id", "none"],
)
def test_a_spec_belongs_to_the_recipe_that_it_names_or_shares_an_id_with(source, recipe):
    assert facts_of(source).recipe == recipe


EXPECT = "expect: {status: completed, agent_calls: 0}"


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("", "the file must be a mapping"),
        ("[1]", "the file must be a mapping"),
        ("scenario: [", "line 1, column"),
        (f"{{{EXPECT}}}", "the file lacks `scenario`"),
        (f"{{scenario: 12, {EXPECT}}}", "`scenario` must be text"),
        (f"{{scenario: ../up, {EXPECT}}}", "`../up` cannot name a scenario"),
        (f'{{scenario: "a\\n", {EXPECT}}}', "`a\\n` cannot name a scenario"),
        (f"{{scenario: {'a' * 65}, {EXPECT}}}", "use up to 64 letters"),
        (f"{{scenario: s, results: [], {EXPECT}}}", "the file has the unknown key `results`"),
        (f'{{scenario: s, "\\e\\n": 1, {EXPECT}}}', "the unknown key `\\x1b\\n`"),
        (f'{{scenario: s, "a` - at `$.x": 1, {EXPECT}}}', "unknown key"),
        (f"{{scenario: s, inputs: [], {EXPECT}}}", "`inputs` must be a mapping"),
        (f"{{scenario: s, effect_results: {{}}, {EXPECT}}}", "`effect_results` must be a list"),
        ("{scenario: s, expect: {status: done, agent_calls: 0}}", "must be `completed`, `failed`, `stopped`"),
        ("{scenario: s, expect: {status: failed}}", "`expect` lacks `agent_calls`"),
        ("{scenario: s, expect: {status: failed, agent_calls: -1}}", "a whole number, 0 or more"),
        (
            "{scenario: s, expect: {status: failed, agent_calls: 0, cap: x}}",
            "`expect` has the unknown key `cap`",
        ),
    ],
)
def test_a_bad_file_gets_one_line_that_names_the_cause(written, message):
    with pytest.raises(ValueError) as refusal:
        read_fixture(written.encode())

    assert message in str(refusal.value)
    assert str(refusal.value).isprintable()
