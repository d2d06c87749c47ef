"""Fixtures, policies and tokens."""

import json

import pytest

from evolve.service.settings import tokens
from tests.world import HARMLESS, LOOP, hash_of

WHY = ("--reason", "reviewed")
REPAIRS = {
    "scenario": "repairs-once",
    "effect_results": [{"state": "red", "errors": 9}, {}, {"state": "green", "errors": 0}],
    "expect": {"status": "completed", "agent_calls": 1},
}
NEVER_REPAIRS = ("'red'}\"\n    kind: agent", "'red' && iteration > 9}\"\n    kind: agent")


def fixture_file(world, **changes):
    path = world.folder / "fixture.json"
    path.write_text(json.dumps(REPAIRS | changes))
    return path


def test_an_owners_fixture_is_replayed_on_every_proposal_until_it_is_removed(world):
    world.ok("fixtures", "add", LOOP, fixture_file(world))
    assert world.ok("fixtures", "list", LOOP).out == "repairs-once\tcompleted\t1\n"
    assert world.show(world.propose(HARMLESS))["fixtures"] == [{"name": "repairs-once", "passed": True}]
    assert world.show(world.propose(NEVER_REPAIRS))["fatalGates"] == ["fixtures"]
    world.ok("fixtures", "remove", LOOP, "repairs-once")
    assert world.show(world.propose(NEVER_REPAIRS))["fatalGates"] == []
    assert [kind for kind in world.types() if "fixture" in kind] == ["fixture-added", "fixture-removed"]


def test_a_fixture_added_after_a_review_still_stops_the_approval(world):
    candidate = world.propose(NEVER_REPAIRS)
    world.ok("fixtures", "add", LOOP, fixture_file(world))
    assert "fails `repairs-once`" in world.refused("evolve", "approve", LOOP, candidate, *WHY)


def test_a_fixture_that_is_wrong_unreadable_or_a_namesake_is_refused(world):
    add = ("fixtures", "add", LOOP)
    assert "installed spec fails" in world.refused(
        *add, fixture_file(world, expect={"status": "failed", "agent_calls": 0})
    )
    assert "`surprise`" in world.refused(*add, fixture_file(world, surprise=1))
    world.ok(*add, fixture_file(world))
    assert "already has another" in world.refused(*add, fixture_file(world, inputs={"status_url": "x"}))
    assert "no fixture `nope`" in world.refused("fixtures", "remove", LOOP, "nope")


def test_a_damaged_fixture_is_no_pass(world):
    world.ok("fixtures", "add", LOOP, path := fixture_file(world))
    (world.root / "kept" / LOOP / hash_of(path.read_bytes())).unlink()
    assert "is missing" in world.refused("evolve", "propose", LOOP, world.draft(HARMLESS))
    assert "is missing" in world.refused("audit", "verify")


@pytest.mark.parametrize(
    "words", [("second-person", "yes"), ("rebuild-timeout", "0"), ("rebuild", " ", *WHY), ("rebuild", "make")]
)
def test_a_bad_policy_changes_nothing(world, words):
    world.refused("policy", "set", LOOP, *words)
    assert (
        world.ok("policy", "show", LOOP).out == "rebuild\tdefault\nrebuild-timeout\t120\nsecond-person\toff\n"
    )


def test_a_token_is_printed_once_stored_as_a_hash_and_revoked_at_once(world):
    created = world.ok("token", "create", "ci-agent", "--role", "proposer")
    (token,) = created.out.split()
    assert not any(token.encode() in path.read_bytes() for path in world.root.rglob("*") if path.is_file())
    assert world.ok("token", "list").out.startswith("ci-agent\tproposer\t")
    assert tokens.authenticate(world.home, token).caller("someone else").actor == "ci-agent"
    assert "already exists" in world.refused("token", "create", "CI-agent", "--role", "approver")
    world.ok("token", "revoke", "ci-agent")
    world.ok("token", "create", "ci-agent", "--role", "viewer")
    assert tokens.authenticate(world.home, token) is None


def test_an_empty_owner_token_file_lets_nobody_in(world):
    (world.root / "token").write_text("\n")
    assert tokens.authenticate(world.home, "") is None
