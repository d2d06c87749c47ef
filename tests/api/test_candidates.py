import json

import pytest

from evolve.lifecycle.decide import proposal
from evolve.service.queries import listings
from evolve.service.queries.listings import Page
from tests.api.client import CANDIDATES, EVOLUTION, Client, named_token
from tests.corpus import base, edited
from tests.world import COSTLIER, HARMLESS, LOOP, TIGHTER, TIGHTEST

INBOX = "/api/v1/inbox"


def ids(reply):
    return [candidate["id"] for candidate in reply["candidates"]]


def test_a_draft_is_checked_and_proposed_against_the_hash_that_came_with_its_text(world, api):
    read = api.get(f"{EVOLUTION}/revisions/installed")
    draft = {"yaml": edited(read["yaml"], TIGHTER), "baseSpecHash": read["specHash"]}
    active = world.activate(HARMLESS)
    assert api.post(f"{EVOLUTION}/check", yaml=draft["yaml"])["undoes"][0]["id"] == active
    checked = api.post(f"{EVOLUTION}/check", **draft)
    assert (checked["yaml"], "undoes" in checked) == (edited(base(LOOP), HARMLESS, TIGHTER), False)
    proposed = api.post(CANDIDATES, 201, **draft, reason="smaller")["candidate"]
    assert (proposed["candidateSpecHash"], proposed["reason"]) == (checked["candidateSpecHash"], "smaller")

    draft["yaml"] = edited(read["yaml"], ("max_iterations: 40", "max_iterations: 35"))
    for path in (CANDIDATES, f"{EVOLUTION}/check"):
        refusal = api.post(path, 409, **draft)
        assert (refusal["code"], refusal["details"][-1][-2:]) == ("merge-conflict", "35")


def test_a_token_withdraws_only_its_own_and_rejects_none(world, api):
    bot, other = (Client(world, named_token(world, name, "proposer")) for name in ("bot", "other"))
    own = bot.propose(HARMLESS)["id"]
    assert other.post(f"{CANDIDATES}/{own}/withdraw", 403, actor="bot")["code"] == "not-the-author"
    bot.post(f"{EVOLUTION}/reject", 403, reason="no", candidates=[own])
    assert bot.post(f"{CANDIDATES}/{own}/withdraw")["candidate"]["withdrawn"]


def test_a_token_may_have_only_so_many_waiting(world, api, monkeypatch):
    monkeypatch.setattr(proposal, "MOST_WAITING", 2)
    bot = Client(world, named_token(world, "bot", "proposer"))
    stale = [bot.propose(edit)["id"] for edit in (HARMLESS, TIGHTER)]
    world.activate(TIGHTEST)
    fresh = bot.post(f"{CANDIDATES}/{stale[0]}/repropose", 201)["candidate"]["id"]
    recorded = world.types()
    reply = bot.send("POST", CANDIDATES, {"yaml": base(LOOP)})
    assert (reply.status, reply.json["code"], reply.headers["Retry-After"]) == (429, "too-many-pending", "60")
    bot.post(f"{CANDIDATES}/{stale[0]}/repropose", 429, exact=True)
    assert world.types() == recorded
    owners = [api.propose(HARMLESS, actor="owner")["id"] for _ in range(3)]
    bot.post(f"{CANDIDATES}/{owners[0]}/repropose", 201)  # It waits already.
    api.post(f"{EVOLUTION}/reject", 400, reason="too many")
    assert api.post(f"{EVOLUTION}/reject", reason="too many", proposer="bot")["rejected"] == [stale[1], fresh]
    bot.propose(HARMLESS)


def test_the_inbox_has_what_waits_in_the_loops_that_a_token_sees(world, api):
    for name in ("other", "gone"):
        world.install(name)
    stale, elsewhere, _ = (world.propose(TIGHTER, loop=name) for name in (LOOP, "other", "gone"))
    world.ok("uninstall", "gone")
    world.activate(HARMLESS)
    newest = world.propose(TIGHTER)
    first = api.get(f"{INBOX}?limit=2")
    (last,) = api.get(f"{INBOX}?before={first['next']}")["candidates"]
    assert (ids(first), first["total"], last["id"], last["stale"]) == ([newest, elsewhere], 3, stale, True)
    assert (last["verdictLapsed"], "verdictLapsed" in first["candidates"][0]) == (True, False)
    fair = api.get(f"{INBOX}?perLoop=1")
    assert (ids(fair), fair["total"], "next" in fair) == ([newest, elsewhere], 3, False)
    kept = Client(world, named_token(world, "kept", "viewer", "other")).get(f"{INBOX}?limit=1")
    assert (ids(kept), kept["total"], "next" in kept) == ([elsewhere], 1, False)


def test_every_revision_can_be_reached_past_any_number_of_proposals(world, api):
    first, second = world.activate(HARMLESS), world.activate(COSTLIER, waive="budget-tokens,budget-wallclock")
    world.ok("evolve", "rollback", LOOP, "--reason", "back")
    world.propose(TIGHTER)
    page = api.get(f"{EVOLUTION}/revisions?limit=1")
    assert ids(page) + ids(api.get(f"{EVOLUTION}/revisions?before={page['next']}")) == [second, first]
    assert api.get(f"{CANDIDATES}/{second}")["candidate"]["waived"] == ["budget-tokens", "budget-wallclock"]


def test_a_lean_row_is_short_whatever_its_reason(api):
    api.propose(COSTLIER, reason="word " * 700, actor="deploy-agent")
    reply = api.send("GET", f"{CANDIDATES}?lean=true")
    assert len(reply.body) < 500
    assert reply.json["candidates"][0]["requiredWaivers"] == ["budget-tokens", "budget-wallclock"]


@pytest.mark.parametrize("file", ["evidence.json", "candidate.yaml", "base.yaml"])
@pytest.mark.parametrize("query", ["", "?lean=true"])
def test_the_list_and_its_etag_follow_a_candidates_files(world, api, monkeypatch, file, query):
    monkeypatch.setattr(listings, "SETTLED_NS", -(10**9))
    path = world.stored(world.propose(HARMLESS), file)
    intact, etag = path.read_bytes(), "none"
    for content in (intact, None, intact, intact + b" ", intact):
        path.write_bytes(content) if content else path.unlink()
        reply = api.send("GET", CANDIDATES + query, headers={"If-None-Match": etag})
        assert ("damaged" in reply.json["candidates"][0]) == (content != intact)
        etag = reply.headers["ETag"]
        assert api.send("GET", CANDIDATES + query, headers={"If-None-Match": etag}).status == 304


def test_a_list_reads_again_only_the_candidates_that_changed(world, api, monkeypatch):
    monkeypatch.setattr(listings, "SETTLED_NS", -(10**9))
    first, _ = world.propose(HARMLESS), world.propose(TIGHTER)
    api.get(CANDIDATES)
    world.ok("evolve", "reject", LOOP, first, "--reason", "no")
    read, record = [], Page.record
    monkeypatch.setattr(Page, "record", lambda page, name: read.append(name) or record(page, name))
    assert [each["status"] for each in api.get(CANDIDATES)["candidates"]] == ["candidate", "rejected"]
    assert read == [first]


def test_a_candidate_says_when_it_fails_a_fixture_that_was_added_since(world, api, monkeypatch):
    monkeypatch.setattr(listings, "SETTLED_NS", 0)
    failing, passing = world.propose(("errors < 5", "errors < 1")), world.propose(HARMLESS)
    fixture = world.folder / "green.json"
    expect = {"status": "completed", "agent_calls": 0}
    results = [{"state": "green", "errors": 2}]
    fixture.write_text(json.dumps({"scenario": "green", "effect_results": results, "expect": expect}))
    assert not any("untriedFixtures" in each for each in api.get(CANDIDATES)["candidates"])
    world.ok("fixtures", "add", LOOP, fixture)
    for path in (CANDIDATES, INBOX):
        assert [each["untriedFixtures"] for each in api.get(path)["candidates"]] == [True, True]
    assert world.ok("evolve", "list", LOOP).out.count("\tnew-fixtures\t") == 2
    assert [each["name"] for each in api.get(f"{CANDIDATES}/{failing}")["candidate"]["failingFixtures"]] == [
        "green"
    ]
    assert not {"failingFixtures", "untriedFixtures"} & {*api.get(f"{CANDIDATES}/{passing}")["candidate"]}
    assert world.ok("evolve", "show", LOOP, failing).out.startswith("FAILS A NEW FIXTURE")
    assert api.post(f"{CANDIDATES}/{failing}/repropose", 201)["candidate"]["fatalGates"] == ["fixtures"]


def test_an_unreadable_source_hides_no_candidate(world, api):
    active = world.activate(HARMLESS)
    waiting = world.propose(TIGHTER)
    world.source().unlink()
    world.source().mkdir()
    assert (ids(api.get(CANDIDATES)), ids(api.get(INBOX))) == ([waiting, active], [waiting])
    assert api.get(f"{CANDIDATES}/{waiting}")["diff"]
    assert api.get(f"{EVOLUTION}/diff?base=original")["changes"]
    for path, body in ((CANDIDATES, {"yaml": base(LOOP)}), (f"{EVOLUTION}/adopt", {})):
        assert "cannot be read" in api.post(path, 409, **body)["error"]
    assert "cannot be read" in api.get(f"{EVOLUTION}/drift", 409)["error"]
