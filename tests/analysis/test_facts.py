"""Grounding, score and capabilities, beyond the recorded answers."""

import pytest

from evolve.analysis.capabilities import TARGETS, Support, support
from tests.analysis.loops import RED, facts_of, loop, reduce, step
from tests.corpus import base

VARIABLES = "done: {type: boolean}, verdict: {type: string}, note: {type: string}"
JUDGE = "id: judge, kind: agent, harness: llm, prompt: p, save: {verdict: $.verdict}"
FINISH = "on_done: {set: {done: true}}"


@pytest.mark.parametrize(
    ("grounding", "steps"),
    [
        ("structural", [step("finish", rest=FINISH)]),
        ("structural", [f"id: finish, kind: agent, harness: llm, prompt: '${{state.verdict}}', {FINISH}"]),
        ("external", [step("finish", RED, FINISH)]),
        ("agent", [step("finish", "state.verdict == 'good'", FINISH)]),
        ("agent", [reduce("each", "'ab'", step("finish", rest=FINISH), when="state.verdict")]),
        ("structural", [reduce("each", "state.verdict", step("finish", rest=FINISH))]),
        ("mixed", [step("finish", RED, "on_done: {set: {done: '${state.verdict}'}}")]),
        (
            "agent",
            [
                step("finish", "state.note", FINISH),
                step("copy", "!state.done", "on_done: {set: {note: '${state.verdict}'}}"),
            ],
        ),
    ],
)
def test_a_written_variable_inherits_marks_from_guards_and_templates(grounding, steps):
    assert facts_of(loop(VARIABLES, JUDGE, *steps, until="state.done")).grounding == grounding


def test_a_score_shows_its_parts():
    score = facts_of(base("lint-sweep")).score

    assert (score.total, score.grade) == (79, "C")
    assert [(part.name, part.points, part.weight) for part in score.parts] == [
        ("termination safety", 25.5, 30),
        ("caps", 12.5, 25),
        ("observability", 10.5, 15),
        ("resumability", 15, 15),
        ("determinism", 15, 15),
    ]


def test_each_target_supports_a_capability_in_its_own_way():
    assert {target: support("http-native", target) for target in TARGETS} == {
        "standalone": Support.ENFORCED,
        "babysitter": Support.UNSUPPORTED,
        "claude-code": Support.ENFORCED,
        "claude-native": Support.SOFT,
        "n8n": Support.ENFORCED,
    }
