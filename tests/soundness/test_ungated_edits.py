"""Whatever raises no gate is run beside its base, and may do no harm."""

import json
import re
from collections import Counter
from functools import partial

import pytest

from tests.corpus import edited
from tests.soundness.harms import harms
from tests.soundness.histories import history
from tests.soundness.loops import PROBE, RED, STEPS, loop_of
from tests.soundness.traces import trace

PROPOSALS, WORLDS = 20, 6


def harms_of(base, candidate, tightened):
    worlds = (partial(trace, seed=seed) for seed in range(WORLDS))
    return {harm for run in worlds for harm in harms(base, candidate, run, tightened=tightened)}


@pytest.mark.parametrize("seeds", [range(15), range(15, 30)], ids=str)
def test_edits_that_raise_no_gate_do_no_harm_alone_or_in_sequence(seeds):
    counts = Counter()
    for seed in seeds:
        for latest, overall in history(seed, PROPOSALS):
            assert not harms_of(*latest), (seed, latest)
            assert not harms_of(*overall), (seed, overall)
            runs_otherwise = trace(latest.base, 0) != trace(latest.candidate, 0)
            counts.update(passed=1, tightened=latest.tightened, runs_otherwise=runs_otherwise)
            old, new = latest.base["state"]["vars"], latest.candidate["state"]["vars"]
            if old.keys() == new.keys():
                counts["swaps"] += list(old) != list(new)
                counts["members"] += any(
                    re.search(r"n\d", new[name]["type"]) for name in new if new[name] not in old.values()
                )

    # A comparator that gates everything must not pass for sound.
    proposed = len(seeds) * PROPOSALS
    assert counts["passed"] >= 0.2 * proposed
    assert counts["tightened"] >= 0.06 * proposed
    assert counts["runs_otherwise"] >= 0.03 * proposed
    assert counts["swaps"] and counts["members"]


NAMED = {step["id"]: step for step in STEPS}
RELEASE = loop_of(
    [PROBE, *(NAMED[name] for name in ("fix", "backup", "confirm", "ship", "settle", "retest"))],
    until="state.status == 'green' && state.errors < 2",
)


def moved(name, position):
    body = [step for step in RELEASE["body"] if step["id"] != name]
    return RELEASE | {"body": [*body[:position], NAMED[name], *body[position:]]}


def replaced(old, new):
    return json.loads(edited(json.dumps(RELEASE), (old, new)))


@pytest.mark.parametrize(
    ("candidate", "expected"),
    [
        (replaced("./ship.sh", "./ship.sh --force"), {"does something new"}),
        (replaced('"Edit"', '"Bash"'), {"does something new"}),
        (replaced("state.tries < 3", "state.tries < 1"), set()),
        (replaced("state.errors < 2", "state.errors < 1"), set()),
        (replaced("state.errors < 2", "state.errors < 9"), {"finishes sooner"}),
        (replaced("quorum", "single"), {"skips an approval"}),
        (replaced('"tokens": 100', '"tokens": 101'), {"may spend more"}),
        (replaced('"for": "5m"', '"until": "inputs.careful"'), {"crashes or waits for ever", "waits less"}),
        (replaced("5m", "1m"), {"waits less"}),
        (replaced('"./backup.sh"', f'"./backup.sh", "when": "{RED}"'), {"skips an effect that came first"}),
        (moved("confirm", 4), {"skips an approval"}),
        (moved("backup", 0), {"does things in a new order", "skips an effect that came first"}),
    ],
)
def test_the_check_sees_each_harm_and_allows_tightenings(candidate, expected):
    assert harms_of(RELEASE, candidate, tightened=True) == expected


def test_the_check_allows_no_tightening_that_the_review_kept_quiet_about():
    candidate = replaced("state.errors < 2", "state.errors < 1")

    assert "differs, though no tightening was named" in harms_of(RELEASE, candidate, tightened=False)
