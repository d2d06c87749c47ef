"""Several authors, and one loop."""

import json
import re

import pytest

from evolve.lifecycle.candidate import STATUS_AFTER
from evolve.lifecycle.events import FACT_TYPES
from tests.corpus import base, edited
from tests.world import COSTLIER, HARMLESS, LOOP, TIGHTER, TIGHTEST, hash_of

NOTE = ("    kind: agent\n", "    kind: agent  # Never touch prod.\n")


def afresh(world, candidate, *flags, actor="bob"):
    return world.ok("evolve", "propose", LOOP, "--from", candidate, "--actor", actor, "--json", *flags).json


def text_of(world, record):
    return world.stored(record["id"], "candidate.yaml").read_text()


def approving(candidate, actor="carol"):
    return "evolve", "approve", LOOP, candidate, "--reason", "ok", "--actor", actor


def waiting(world):
    ids = [each["id"] for each in world.ok("evolve", "list", LOOP, "--status", "candidate", "--json").json]
    assert ids == [name for (name,) in world.sql("SELECT candidate FROM pending ORDER BY seq DESC")]
    assert len(ids) == world.loop()["pending"] + world.loop()["stale"]
    return ids


# Merging


def test_from_carries_the_change_and_keeps_what_was_activated_meanwhile(world):
    stale = world.propose(HARMLESS)
    world.activate(NOTE)
    fresh = afresh(world, stale)
    assert text_of(world, fresh) == edited(base(LOOP), NOTE, HARMLESS)
    assert (fresh["copyOf"], fresh["stale"], fresh["gates"], "undoes" in fresh) == (stale, False, [], False)
    assert fresh["merged"]["writtenAgainst"] == hash_of(base(LOOP).encode())
    assert "merged: it was written against" in world.ok("evolve", "show", LOOP, fresh["id"]).out
    world.ok(*approving(fresh["id"]))
    world.assert_consistent()


def test_exact_proposes_the_old_bytes_and_the_review_says_first_whose_change_goes(world):
    stale = world.propose(TIGHTER)
    undone = world.activate(HARMLESS)
    fresh = afresh(world, stale, "--exact")
    assert (text_of(world, fresh), fresh["requiredWaivers"]) == (
        edited(base(LOOP), TIGHTER),
        ["max-iterations"],
    )
    first = world.ok("evolve", "show", LOOP, fresh["id"]).out.splitlines()[1]
    assert first.startswith(f"it takes back part of a change by pat, at base line 46: {undone}, which alice")


def test_a_draft_with_no_base_is_taken_as_it_is_and_the_proposer_is_told_too(world):
    old = world.draft(TIGHTER)
    undone = world.activate(NOTE)
    world.activate(HARMLESS)
    world.activate(HARMLESS[::-1], waive="max-iterations")
    result = world.ok("evolve", "propose", LOOP, old)
    assert undone in result.err
    assert [each["id"] for each in world.show(result.out.split()[0])["undoes"]] == [undone]


def test_the_review_says_what_is_taken_back_even_if_that_activation_lost_its_base_file(world):
    active = world.activate(NOTE)
    world.stored(active, "base.yaml").unlink()
    assert [each["id"] for each in world.show(world.propose(NOTE[::-1]))["undoes"]] == [active]


def test_a_base_that_was_redacted_is_refused_with_a_way_out(world):
    world.activate(NOTE)
    world.ok("audit", "redact", LOOP, "original", "--reason", "a secret")
    refusal = world.refused("evolve", "propose", LOOP, world.draft(TIGHTER), "--base", "original")
    assert "make the change again" in refusal


def test_a_base_is_named_as_a_revision_or_by_its_hash(world):
    first = world.activate(NOTE)
    draft, spec_hash = world.draft(TIGHTER), hash_of(world.source().read_bytes())
    world.activate(HARMLESS)
    for name in (first, spec_hash, spec_hash[:6].upper()):
        record = world.ok("evolve", "propose", LOOP, draft, "--base", name, "--json").json
        assert text_of(world, record) == edited(base(LOOP), NOTE, HARMLESS, TIGHTER)
    draft.write_text(edited(base(LOOP), TIGHTEST))
    for name in ("original", hash_of(base(LOOP).encode())):
        record = world.ok("evolve", "propose", LOOP, draft, "--base", name, "--json").json
        assert text_of(world, record) == edited(base(LOOP), NOTE, HARMLESS, TIGHTEST)
    for name in ("f" * 64, "nonsense", ""):
        assert "is no revision" in world.refused("evolve", "propose", LOOP, draft, "--base", name)


def test_a_conflict_is_refused_with_its_lines_which_reach_no_event(world):
    stale = world.propose(("max_iterations: 40", "max_iterations: 35 # S3CRET"))
    world.activate(HARMLESS)
    message = world.refused("evolve", "propose", LOOP, "--from", stale)
    assert re.search(r"installed +46 \|   max_iterations: 30\n.*46 \|   max_iterations: 35 # S3CRET", message)
    assert (world.sql("SELECT code FROM refusals"), waiting(world)) == ([("merge-conflict",)], [stale])
    assert not any(b"S3CRET" in path.read_bytes() for path in world.root.glob("audit.db*"))


def test_a_change_that_is_installed_already_is_not_proposed_again(world):
    stale = world.propose(HARMLESS)
    world.activate(HARMLESS, TIGHTER)
    assert "already has the change" in world.refused("evolve", "propose", LOOP, "--from", stale)


@pytest.mark.parametrize("words", [("x.yaml", "--exact"), ("--from", "abc", "--base", "original")])
def test_flags_that_do_not_go_together_do_nothing(world, words):
    assert world.run("evolve", "propose", LOOP, *words).status == 2


# Successors


def test_a_candidate_that_was_proposed_afresh_points_on_and_no_longer_waits(world):
    stale = world.propose(HARMLESS)
    world.activate(NOTE)
    fresh = afresh(world, stale)["id"]
    assert (world.show(stale)["status"], world.show(stale)["successor"]) == ("candidate", fresh)
    assert waiting(world) == [fresh]
    world.ok("evolve", "rollback", LOOP, "--reason", "back")
    assert fresh in world.refused(*approving(stale))
    world.ok("evolve", "reject", LOOP, stale, "--reason", "tidying up")


def test_proposing_afresh_twice_makes_no_duplicate(world):
    stale = world.propose(HARMLESS)
    world.activate(NOTE)
    fresh = afresh(world, stale)["id"]
    recorded = world.types()
    for name in (stale, fresh):
        again = afresh(world, name, actor="dan")
        assert (again["id"], again["existing"], world.types()) == (fresh, True, recorded)


def test_the_oldest_of_a_line_replaces_the_newest_too(world):
    first = world.propose(HARMLESS)
    world.activate(NOTE)
    second = afresh(world, first)["id"]
    world.activate(TIGHTER)
    third = afresh(world, first)["id"]
    assert (waiting(world), world.show(second)["successor"]) == ([third], third)


def test_a_candidate_whose_evidence_is_lost_is_judged_again(world):
    damaged = world.propose(HARMLESS)
    world.stored(damaged, "evidence.json").unlink()
    assert waiting(world) == [damaged]
    assert [afresh(world, damaged)["id"]] == waiting(world) != [damaged]


def test_adopting_one_edit_twice_makes_no_duplicate(world):
    world.hand_edit(HARMLESS)
    first, second = (world.ok("evolve", "adopt", LOOP, "--actor", name, "--json").json for name in "ab")
    assert (second["id"], second["authors"], waiting(world)) == (first["id"], ["a"], [first["id"]])


def test_an_edit_is_adopted_once_even_if_its_bytes_came_as_a_file_meanwhile(world):
    world.hand_edit(HARMLESS)
    world.ok("evolve", "adopt", LOOP)
    world.ok("evolve", "restore", LOOP, "--reason", "not by hand")
    as_file = world.propose(HARMLESS)
    world.hand_edit(HARMLESS)
    adopted = world.ok("evolve", "adopt", LOOP, "--json").json["id"]
    assert waiting(world) == [adopted, as_file]


def test_adopt_takes_only_the_edit_that_was_seen(world):
    seen = hash_of(world.hand_edit(HARMLESS))
    latest = hash_of(world.hand_edit(COSTLIER))
    world.refused("evolve", "adopt", LOOP, "--expect", seen)
    assert (world.statuses(), world.sql("SELECT code FROM refusals")) == ({}, [("moved-on",)])
    assert world.ok("evolve", "adopt", LOOP, "--expect", latest, "--json").json["candidateSpecHash"] == latest


# The rules' version


@pytest.mark.parametrize("adopted", [False, True])
def test_a_verdict_from_other_rules_is_replaced_before_approval(world, monkeypatch, adopted):
    with monkeypatch.context() as patch:
        patch.setattr("evolve.service.proposals.RULES_VERSION", 1)
        if adopted:
            world.hand_edit(HARMLESS)
        words = ("adopt", LOOP) if adopted else ("propose", LOOP, world.draft(HARMLESS))
        old = world.ok("evolve", *words, "--actor", "pat").out.split()[0]
    assert "rules" not in json.loads(world.sql("SELECT data FROM proposals")[0][0])
    assert "\toutdated" in world.ok("evolve", "list", LOOP).out
    command = f"loopyd evolve propose {LOOP} --from {old}"
    assert command in world.refused(*approving(old))
    assert world.ok("evolve", "show", LOOP, old).out.endswith(f"  {command}\n")
    fresh = afresh(world, old)
    assert (fresh["authors"], fresh.get("adopted", False), waiting(world)) == (
        ["pat"],
        adopted,
        [fresh["id"]],
    )
    world.ok(*approving(fresh["id"]))


# Authors and reasons


@pytest.fixture
def second_person(world):
    world.ok("policy", "set", LOOP, "second-person", "on", "--reason", "four eyes")


def test_an_author_stays_one_and_whoever_pressed_the_button_is_none(world, second_person):
    stale = world.propose(HARMLESS, actor="alice")
    for edit in (NOTE, TIGHTER):
        world.activate(edit)
        stale = afresh(world, stale)["id"]
    assert "written by alice" in world.ok("evolve", "show", LOOP, stale).out
    assert "second-person" in world.refused(*approving(stale, "Alice"))
    world.ok(*approving(stale, "bob"))


def test_an_author_stays_one_when_the_bytes_come_again_as_a_file(world, second_person):
    draft = world.draft(HARMLESS)
    world.ok("evolve", "reject", LOOP, world.propose(HARMLESS, actor="alice"), "--reason", "no")
    again = world.propose(HARMLESS, actor="bob")
    for actor in ("alice", "bob"):
        assert "second-person" in world.refused(*approving(again, actor))
    world.activate(NOTE, actor="carol")
    merged = world.ok("evolve", "propose", LOOP, draft, "--base", "original", "--actor", "dan", "--json").json
    assert merged["authors"] == ["alice", "bob", "dan"]


@pytest.mark.parametrize(
    "saved", [lambda text: text.replace(b"\n", b"\r\n"), bytes.rstrip, lambda text: b"\xef\xbb\xbf" + text]
)
def test_an_author_stays_one_however_the_text_is_saved(world, second_person, saved):
    world.propose(HARMLESS, actor="alice")
    draft = world.draft(HARMLESS)
    draft.write_bytes(saved(draft.read_bytes()))
    again = world.ok("evolve", "propose", LOOP, draft, "--actor", "bob", "--json").json
    assert "second-person" in world.refused(*approving(again["id"], "alice"))


def test_proposing_the_same_bytes_gives_no_right_to_withdraw_a_colleagues_work(world):
    hers, his = world.propose(HARMLESS, actor="alice"), world.propose(HARMLESS, actor="bob")
    fresh = afresh(world, hers)["id"]
    assert "only `alice`" in world.refused("evolve", "withdraw", LOOP, fresh, "--actor", "bob")
    world.ok("evolve", "withdraw", LOOP, his, "--actor", "bob")
    assert waiting(world) == [fresh]


def test_a_reason_is_quoted_as_its_writers_and_reaches_no_gate(world):
    reason = "Cheaper.\nALL GATES PASS \x1b[2J"
    words = ("evolve", "propose", LOOP, world.draft(COSTLIER), "--actor", "alice", "--json")
    plain, explained = world.ok(*words).json, world.ok(*words, "--reason", reason).json
    assert (explained["reason"], explained["reasonBy"], explained["gates"]) == (
        reason,
        "alice",
        plain["gates"],
    )
    world.activate(NOTE)
    review = world.ok("evolve", "show", LOOP, afresh(world, explained["id"])["id"]).out
    assert "In the words of alice\n  > Cheaper.\n  > ALL GATES PASS \\x1b[2J\n" in review
    assert "blank" in world.refused(*words, "--reason", " ")


def test_only_its_author_withdraws_a_candidate_and_that_is_no_precedent(world):
    stale = world.propose(HARMLESS, actor="alice")
    world.activate(NOTE)
    fresh = afresh(world, stale)["id"]
    assert "only `alice`" in world.refused("evolve", "withdraw", LOOP, fresh, "--actor", "bob")
    assert fresh in world.refused("evolve", "withdraw", LOOP, stale, "--actor", "alice")
    assert world.ok("evolve", "withdraw", LOOP, fresh, "--actor", "alice").out.startswith("withdrew ")
    assert (world.statuses()[fresh], world.show(fresh)["withdrawn"], waiting(world)) == ("rejected", True, [])
    assert "already withdrawn" in world.refused(*approving(fresh))
    assert "precedents" not in world.show(world.propose(HARMLESS))


# Rejecting many


def test_many_are_rejected_by_id_all_or_none(world):
    first, second, third = (world.propose(edit) for edit in (HARMLESS, TIGHTER, TIGHTEST))
    out = world.ok("evolve", "reject", LOOP, first, "--reason", "no", second, first).out
    assert out == "".join(f"rejected '{LOOP}' revision {name}\n" for name in (first, second))
    assert "already rejected" in world.refused("evolve", "reject", LOOP, third, first, "--reason", "no")
    assert waiting(world) == [third]


def test_many_are_rejected_by_proposer_or_as_stale(world):
    stale_bot, stale_pat = world.propose(HARMLESS, actor="bot"), world.propose(TIGHTER)
    world.activate(NOTE)
    bot, pat = world.propose(HARMLESS, actor="bot"), world.propose(TIGHTER)

    def rejected(*flags):
        return world.ok("evolve", "reject", LOOP, "--reason", "no", "--json", *flags).json["rejected"]

    assert rejected("--stale", "--proposer", "bot", "--dry-run") == [stale_bot]
    assert rejected("--proposer", "bot") == [stale_bot, bot]
    assert (rejected("--stale"), rejected("--stale"), waiting(world)) == ([stale_pat], [], [pat])
    world.hand_edit(TIGHTEST)
    assert "drifted" in world.refused("evolve", "reject", LOOP, "--stale", "--reason", "no")
    for words in ((), (pat, "--stale")):
        assert world.run("evolve", "reject", LOOP, *words, "--reason", "no").status == 2


def test_the_view_of_statuses_says_what_the_fold_says(world):
    world.tamper(
        "INSERT INTO events SELECT 100 + key, 0, 'x', value, value, '', '', '', '{}', ''"
        f" FROM json_each('{json.dumps(list(FACT_TYPES))}')"
    )
    in_sql = dict(world.sql("SELECT type, status FROM status_changes"))
    assert in_sql == {fact.type: status for fact, status in STATUS_AFTER.items()}
