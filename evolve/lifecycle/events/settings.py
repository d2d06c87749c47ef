"""A loop's settings. Each fact states the whole result, so the latest one is enough to know it."""

from evolve.lifecycle.events.fact import Fact
from evolve.lifecycle.values import Policy


class PolicySet(Fact, frozen=True):
    type = "policy-set"
    reason: str
    setting: str
    value: str
    policy: Policy


class FixturesSet(Fact, frozen=True):
    reason: str
    name: str
    fixtures: dict[str, str]


class FixtureAdded(FixturesSet, frozen=True):
    type = "fixture-added"


class FixtureRemoved(FixturesSet, frozen=True):
    type = "fixture-removed"
