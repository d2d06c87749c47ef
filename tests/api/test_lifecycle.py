import pytest

from tests.api.client import CANDIDATES, EVOLUTION, Client, named_token
from tests.world import BROKEN, COSTLIER, HARMLESS, LOOP, TIGHTER

ROLLBACK = f"{EVOLUTION}/rollback"
WAIVERS = ["budget-tokens", "budget-wallclock"]


def test_a_candidate_is_proposed_activated_and_rolled_back_to_the_original_bytes(world, api):
    original = world.source().read_bytes()
    candidate = api.propose(COSTLIER, actor="pat")
    assert (candidate["status"], candidate["proposer"], candidate["requiredWaivers"]) == (
        "candidate",
        "pat",
        WAIVERS,
    )
    assert world.source().read_bytes() == original

    active = api.decide(candidate["id"], actor="alice", waivers=WAIVERS)["candidate"]
    assert (active["status"], active["decision"]["actor"], active["decision"]["waivers"]) == (
        "active",
        "alice",
        WAIVERS,
    )
    assert b"tokens: 200000" in world.source().read_bytes()

    undone = api.post(ROLLBACK, actor="bob", reason="too dear")["candidate"]
    assert (undone["id"], undone["status"]) == (candidate["id"], "rolled-back")
    assert world.source().read_bytes() == original
    assert world.sql("SELECT DISTINCT surface FROM events WHERE candidate IS NOT NULL") == [("api",)]
    world.assert_consistent()


def test_a_fatal_candidate_is_created_and_can_only_be_rejected(api):
    candidate = api.propose(BROKEN)
    assert [(gate["code"], gate["severity"]) for gate in candidate["gates"]] == [
        ("candidate-invalid", "fatal")
    ]
    assert api.decide(candidate["id"], status=409, waivers=["candidate-invalid"])["code"] == "fatal-gate"
    assert api.decide(candidate["id"], "reject", waivers=[])["candidate"]["status"] == "rejected"


@pytest.mark.parametrize(
    ("waivers", "code"),
    [([], "waiver-required"), (WAIVERS[:1], "waiver-required"), ([*WAIVERS, "budget-usd"], "unknown-waiver")],
)
def test_waivers_must_be_exact_and_the_refusal_is_recorded(world, api, waivers, code):
    candidate = api.propose(COSTLIER)["id"]
    assert api.decide(candidate, status=409, waivers=waivers)["code"] == code
    assert world.sql("SELECT code FROM refusals") == [(code,)]


def test_line_ends_and_a_byte_order_mark_arrive_as_they_were_sent(world, api):
    content = b"\xef\xbb\xbf" + world.draft(HARMLESS).read_bytes().replace(b"\n", b"\r\n")
    api.decide(api.post(CANDIDATES, 201, yaml=content.decode())["candidate"]["id"])
    assert world.source().read_bytes() == content
    assert api.get(f"{EVOLUTION}/revisions/installed")["yaml"].encode() == content


def test_a_dry_run_changes_nothing(world, api):
    active, pending = world.activate(HARMLESS), world.propose(TIGHTER)
    before = world.files()
    assert api.decide(pending, dryRun=True)["active"] == pending
    plan = api.post(ROLLBACK, reason="looking", dryRun=True)
    assert (plan["dryRun"], plan["candidate"]["id"], plan["active"]) == (True, active, None)
    assert world.files() == before


@pytest.mark.parametrize(
    ("query", "more"),
    [
        ("", {"dry_run": True}),
        ("", {"dryrun": True}),
        ("", {"dryRun": "yes"}),
        ("", {"dryRun": None}),
        ("?dryRun=true", {}),
        ("", {"action": "reject", "dryRun": True}),
        ("", {"expected": ""}),
        ("", {"reason": " "}),
        ("", {"reason": None}),
        ("", {"actor": ""}),
    ],
)
def test_a_decision_that_is_not_fully_understood_is_not_made(world, api, query, more):
    world.activate(HARMLESS)
    pending = world.propose(TIGHTER)
    before = world.statuses()
    api.post(f"{CANDIDATES}/{pending}/actions{query}", 400, **{"action": "activate", "reason": "fine"} | more)
    api.post(f"{ROLLBACK}{query}", 400, **{"reason": "fine"} | more)
    assert world.statuses() == before


def test_a_rollback_goes_to_an_earlier_revision_only_from_the_one_that_was_seen(world, api):
    first, second = world.activate(HARMLESS), world.activate(TIGHTER)
    assert api.post(ROLLBACK, 409, reason="back", expected=first)["code"] == "moved-on"
    done = api.post(ROLLBACK, reason="back", to="original", expected=second)
    assert (done["active"], done["alsoRolledBack"]) == (None, [first])
    assert api.post(ROLLBACK, 409, reason="back")["code"] == "nothing-to-roll-back"


def test_a_rejected_candidate_is_proposed_afresh_with_its_precedent(api):
    first = api.propose(HARMLESS)["id"]
    api.decide(first, "reject", reason="not now")
    again = api.post(f"{CANDIDATES}/{first}/repropose", 201)["candidate"]
    assert again["copyOf"] == first
    assert [(each["id"], each["decision"]["reason"]) for each in again["precedents"]] == [(first, "not now")]


def test_a_hand_edit_is_shown_then_adopted_or_restored(world, api):
    original = world.source().read_bytes()
    world.hand_edit(COSTLIER)
    assert api.get("/api/v1/loops")["loops"][0]["drifted"]
    assert api.get(f"{EVOLUTION}/drift")["requiredWaivers"] == WAIVERS
    assert api.post(f"{EVOLUTION}/adopt", 201)["candidate"]["adopted"]
    assert "kept" in api.post(f"{EVOLUTION}/restore", reason="nobody approved it")["notices"][0]
    assert world.source().read_bytes() == original


def test_output_that_is_left_unbuilt_is_reported_until_it_is_rebuilt(empty):
    folder = empty.install(factory_version="0.7.1")
    api = Client(empty)
    empty.ok("policy", "set", LOOP, "rebuild", "cat go", "--reason", "stand-in")
    (folder / "go").touch()
    empty.activate(HARMLESS)
    (folder / "go").unlink()
    assert api.post(ROLLBACK, reason="back")["outOfDate"]
    assert "go" in api.post(f"/api/v1/loops/{LOOP}/rebuild", 409)["details"][0]
    (folder / "go").touch()
    api.post(f"/api/v1/loops/{LOOP}/rebuild")
    assert not api.get(f"/api/v1/loops/{LOOP}")["loop"]["outOfDate"]


def test_a_named_token_fixes_the_actor(world):
    agent = Client(world, named_token(world, "agent", "proposer"))
    assert agent.propose(HARMLESS, actor="alice")["proposer"] == "agent"
    assert (
        agent.get("/api/v1/session").items() >= {"actor": "agent", "role": "proposer", "named": True}.items()
    )


def test_a_token_is_refused_beyond_its_role_and_on_record(world):
    world.activate(HARMLESS)
    pending = world.propose(TIGHTER)
    agent, viewer = (Client(world, named_token(world, role, role)) for role in ("proposer", "viewer"))
    for action in ("activate", "reject"):
        agent.decide(pending, action, 403)
    for path in (ROLLBACK, f"{EVOLUTION}/restore"):
        agent.post(path, 403, reason="mine")
    agent.post(f"/api/v1/loops/{LOOP}/rebuild", 403)
    viewer.post(CANDIDATES, 403, yaml="")
    for path in (f"{EVOLUTION}/adopt", f"{CANDIDATES}/{pending}/repropose"):
        viewer.post(path, 403)
    assert len(viewer.get(CANDIDATES)["candidates"]) == 2
    assert world.sql("SELECT actor, count(*) FROM refusals GROUP BY 1") == [("proposer", 5), ("viewer", 3)]
