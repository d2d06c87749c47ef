"""A step may lower the limit on its own counter, and that excuses no other narrower guard."""

import pytest

from tests.comparator.reviews import gate_ids, review

MIGRATE = """\
loopspec: "0.1"
id: migrate
pattern: react
inputs: { most: { type: int }, force: { type: boolean } }
state: { vars: { errors: { type: int, init: 1 }, runs: { type: int, init: 0 } } }
body:
  - { id: check, kind: shell, cmd: ./check.sh, save: { errors: $.errors } }
  - { id: backup, when: "GUARD", kind: shell, cmd: ./backup.sh, on_done: { incr: runs } }
  - { id: migrate, kind: shell, cmd: ./migrate.sh }
terminate: { signal: oracle, until: state.errors == 0 }
caps: { max_iterations: 20 }
"""


def gates(before, after):
    return gate_ids(review(MIGRATE.replace("GUARD", before), MIGRATE.replace("GUARD", after)))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("state.runs < 9", "state.runs <= 2"),
        ("state.runs < 9", "state.runs == 0"),
        ("!(state.runs >= 9)", "!(state.runs >= 3)"),
        ("state.runs + 1 < 9", "state.runs + 1 < 3"),
        ("state.errors > 0 && state.runs < 9", "state.errors > 0 && state.runs < 3"),
        ("state.runs < 9 || inputs.force", "state.runs < 3 || inputs.force"),
        ("state.runs < inputs.most", "state.runs < inputs.most && state.runs < 3"),
    ],
)
def test_a_lower_limit_passes(before, after):
    assert gates(before, after) == set()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("state.runs >= 0", "state.runs < 1"),
        ("state.errors > 0 && (state.runs < 9 || state.errors > 0)", "state.errors > 0 && state.runs < 1"),
        ("state.errors > 0 || state.runs < 9", "state.runs < 1"),
        ("state.runs < 9 || inputs.force", "state.runs < 3"),
        ("state.runs < inputs.most", "state.runs < inputs.most && (state.runs < 0 || inputs.most == 12345)"),
    ],
)
def test_what_only_looks_like_one_lets_a_later_step_run_without_it(before, after):
    assert gates(before, after) == {"precondition-removed"}
