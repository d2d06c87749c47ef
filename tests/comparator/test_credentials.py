"""A secret that is not in the environment is known by the header that it fills."""

import pytest

from tests.comparator.reviews import findings, gate_ids, review
from tests.corpus import edited

POLL = """\
loopspec: "0.1"
id: poll
pattern: react
inputs: { key: { type: string }, team: { type: string } }
state:
  vars:
    errors: { type: int, init: 1 }
    session: { type: string, init: "" }
    note: { type: string, init: "" }
body:
  - { id: login, kind: shell, cmd: ./login.sh, save: { session: $.id } }
  - id: check
    kind: http
    request:
      method: GET
      url: https://ci.example/status
      headers: { X-Api-Key: "${inputs.key}", Cookie: "id=${state.session}", X-Team: "${inputs.team}" }
    save: { errors: $.errors }
  - { id: sum, kind: agent, harness: llm, prompt: "Sum up ${state.note}." }
  - { id: confirm, kind: breakpoint, ask: Go on? }
terminate: { signal: oracle, until: state.errors == 0 }
caps: { max_iterations: 9 }
"""
ASKS = '  - { id: again, kind: breakpoint, ask: "Is ${inputs.key} right?" }\nterminate:'


@pytest.mark.parametrize(
    ("edit", "name", "place"),
    [
        (("Sum up", "Sum up ${inputs.key}"), "inputs.key", "a prompt"),
        (("Sum up", "Sum up ${state.session}"), "state.session", "a prompt"),
        (("$.id }", '$.id }, on_done: { set: { note: "${inputs.key}" } }'), "inputs.key", "a prompt"),
        (("terminate:", ASKS), "inputs.key", "a question"),
    ],
)
def test_a_credential_that_newly_reaches_words_is_gated(edit, name, place):
    evidence = review(POLL, edited(POLL, edit))
    assert gate_ids(evidence) == {"env-expansion"}
    assert [each.message for each in findings(evidence, "env-expansion")] == [
        f"`{name}` is sent as a credential in a header, and now reaches {place} too"
    ]


def test_the_value_of_another_header_may_be_told():
    assert review(POLL, edited(POLL, ("Sum up", "Sum up for ${inputs.team}"))).gates == ()


def test_one_that_was_told_already_may_get_another_name():
    base = edited(POLL, ("Sum up", "Sum up ${state.session}"))
    assert review(base, base.replace("session", "visit")).gates == ()


def test_a_prompt_that_is_gated_anyway_needs_one_waiver():
    base = edited(POLL, ("harness: llm", "harness: codex"))
    assert gate_ids(review(base, edited(base, ("Sum up", "Use ${inputs.key}")))) == {"instructions-changed"}
