"""A loop's life under an author who keeps every edit that raises no gate."""

import json
from random import Random
from typing import NamedTuple

from tests.comparator import reviews
from tests.soundness.edits import edited
from tests.soundness.loops import random_loop


class Passed(NamedTuple):
    """A candidate that got from `base` to here with no gate, in one proposal or in several."""

    base: dict
    candidate: dict
    tightened: bool


def review(base, candidate):
    return reviews.review(json.dumps(base), json.dumps(candidate))


def history(seed, proposals):
    """Each candidate that passed, against the revision before it and against the first."""
    chance = Random(seed)
    while review(first := random_loop(chance), first).gates:
        pass
    current, ever_tightened = first, False
    for _ in range(proposals):
        candidate = edited(chance, current, chance.choice((1, 1, 2, 3)))
        evidence = review(current, candidate)
        if evidence.gates:
            continue
        tightened = any(change.account == "tighter" for change in evidence.changes)
        ever_tightened |= tightened
        yield Passed(current, candidate, tightened), Passed(first, candidate, ever_tightened)
        current = candidate
