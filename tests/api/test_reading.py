import re
import time

import pytest
from jsonschema import Draft202012Validator

from evolve.api import listing
from tests.api.client import CANDIDATES, EVOLUTION, Client, document
from tests.corpus import PROJECT
from tests.world import BROKEN, COSTLIER, HARMLESS, LOOP, TIGHTER


def ids(reply):
    return [candidate["id"] for candidate in reply["candidates"]]


def test_an_unused_state_root_is_served_without_creating_a_database(empty):
    api = Client(empty)
    assert api.get("/api/v1/health") == {"apiVersion": "1", "ok": True}
    assert api.get("/api/v1/loops") == {"apiVersion": "1", "loops": []}
    assert not (empty.root / "audit.db").exists()


@pytest.mark.parametrize("in_memory", [4000, listing.MOST_BYTES])
def test_candidates_come_whole_or_in_pages_newest_first(world, api, monkeypatch, in_memory):
    monkeypatch.setattr(listing, "MOST_BYTES", in_memory)
    monkeypatch.setattr(listing, "ROWS_AT_ONCE", 2)
    assert api.get(CANDIDATES) == {"apiVersion": "1", "candidates": []}
    newest_first = [api.propose(HARMLESS)["id"] for _ in range(5)][::-1]
    assert ids(api.get(CANDIDATES)) == newest_first
    assert "next" not in api.get(f"{CANDIDATES}?limit=5")
    first = api.get(f"{CANDIDATES}?limit=3")
    rest = api.get(f"{CANDIDATES}?limit=3&before={first['next']}")
    assert (ids(first), ids(rest), "next" in rest) == (newest_first[:3], newest_first[3:], False)


def test_the_list_follows_the_command_line_and_hand_edits_at_once(world, api):
    pending = world.propose(HARMLESS)
    etag = api.send("GET", CANDIDATES).headers["ETag"]
    assert api.send("GET", CANDIDATES, headers={"If-None-Match": etag}).status == 304
    original = world.source().read_bytes()
    world.hand_edit(TIGHTER)
    assert api.get(CANDIDATES, headers={"If-None-Match": etag})["candidates"][0]["stale"]
    world.source().write_bytes(original)
    assert ids(api.get(f"{CANDIDATES}?status=rejected")) == []
    world.ok("evolve", "reject", LOOP, pending, "--reason", "no")
    assert ids(api.get(f"{CANDIDATES}?status=rejected")) == [pending]


def test_a_damaged_candidate_comes_without_a_diff(world, api):
    candidate = world.propose(HARMLESS)
    world.stored(candidate, "evidence.json").write_bytes(b"{}")
    reply = api.get(f"{CANDIDATES}/{candidate}")
    assert ("hash" in reply["candidate"]["damaged"], "diff" in reply) == (True, False)


def test_a_candidate_comes_with_its_diff(world, api):
    candidate = world.propose(HARMLESS)
    (hunk,) = api.get(f"{CANDIDATES}/{candidate}?context=0")["diff"]
    assert [line["text"].strip() for line in hunk["lines"]] == list(HARMLESS)
    assert "diff" not in api.get(f"{CANDIDATES}/{candidate}?diff=false")


def test_loops_and_history_are_paged(world, api):
    world.install("another")
    first = api.get("/api/v1/loops?limit=1")
    rest = api.get(f"/api/v1/loops?limit=1&after={first['next']}")
    assert [loop["id"] for page in (first, rest) for loop in page["loops"]] == ["another", LOOP]
    world.activate(HARMLESS)
    first = api.get(f"{EVOLUTION}/history?limit=1")
    rest = api.get(f"{EVOLUTION}/history?limit=1&before={first['next']}")
    assert [each["type"] for page in (first, rest) for each in page["history"]] == ["activated", "installed"]
    assert "next" not in rest


def test_revisions_are_compared_and_their_runs_tallied(world, api):
    active = world.activate(HARMLESS)
    world.journal("run-1", "completed", at=time.time_ns() // 10**6 + 1000)
    assert api.get(f"{EVOLUTION}/diff?base={active}&to=original")["requiredWaivers"] == ["max-iterations"]
    revisions = api.get(f"{EVOLUTION}/outcomes")["revisions"]
    assert [(each["revision"], each["completed"]) for each in revisions] == [("original", 0), (active, 1)]


@pytest.mark.parametrize("edit", [HARMLESS, COSTLIER, BROKEN])
def test_a_check_finds_what_a_proposal_would_and_records_nothing(world, api, edit):
    checked = api.post(f"{EVOLUTION}/check", yaml=world.draft(edit).read_text())
    assert world.statuses() == {}
    assert checked["gates"] == api.propose(edit)["gates"]


def test_the_gate_catalogue_is_the_command_lines(world, api):
    assert api.get("/api/v1/gates")["gates"] == world.ok("gates", "--json").json


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/api/v1/loops/nowhere/evolution/candidates", 404),
        ("/api/v1/loops/%00%ff/evolution/candidates", 404),
        (f"{CANDIDATES}/candidate-0", 404),
        (f"{EVOLUTION}/revisions/caf%C3%A9", 404),
        (f"{CANDIDATES}?status=pending", 400),
        (f"{CANDIDATES}?limit=0", 400),
        (f"{CANDIDATES}?before={10**30}", 400),
        (f"{EVOLUTION}/diff", 400),
    ],
)
def test_a_read_of_nothing_or_with_a_bad_query_says_so(api, path, status):
    assert api.get(path, status)["error"]


def test_the_openapi_document_has_every_route_and_valid_schemas(api):
    served = api.get("/api/v1/openapi.json")
    for schema in served["components"]["schemas"].values():
        Draft202012Validator.check_schema(schema)
    routed = {
        (method.lower(), rule.rule.replace("<", "{").replace(">", "}"))
        for rule in api.app.url_map.iter_rules()
        for method in rule.methods - {"HEAD"}
        if rule.rule.startswith("/api/") and not rule.rule.endswith(".json")
    }
    assert routed == {(method, path) for path, operations in served["paths"].items() for method in operations}


def test_the_manual_lists_every_route():
    manual = (PROJECT / "docs" / "api.md").read_text(encoding="utf-8")
    for path, operations in document()["paths"].items():
        short = re.sub(r"^/api/v1(/loops/{loop}/evolution)?", lambda found: "…" if found[1] else "", path)
        for method in operations:
            assert f"`{method.upper()} {short}`" in manual
