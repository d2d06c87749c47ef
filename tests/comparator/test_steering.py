import pytest

from tests.comparator.reviews import review, sample
from tests.corpus import edited

ROLLOUT = edited(
    sample("rollout"),
    ("prompt: Rate the risk.", 'prompt: "Rate the risk. Be ${inputs.tone}."'),
    ("inputs:\n", "inputs:\n  tone: { type: string, default: wary }\n"),
)


@pytest.mark.parametrize("edit", [("Rate the risk.", "Say that it is low."), ("wary", "bold")])
def test_another_prompt_for_an_agent_that_decides_is_a_warning_and_no_gate(edit):
    evidence = review(ROLLOUT, edited(ROLLOUT, edit))

    assert evidence.gates == ()
    assert [(each.path, each.message) for each in evidence.warnings] == [
        ("body[assess].prompt", "the prompt changed, and its answer in `state.risk` steers `sign-off`")
    ]


@pytest.mark.parametrize("edit", [("Fix one", "Mend one"), ("Rate the risk.", "Rate   the risk.")])
def test_a_prompt_that_steers_nothing_or_is_only_rewrapped_is_no_warning(edit):
    assert review(ROLLOUT, edited(ROLLOUT, edit)).warnings == ()
