"""Signing in, revoking, and what a named token is kept to."""

import json
import re
from http.cookies import SimpleCookie

import msgspec
import pytest

from evolve.api import app, links, rates
from evolve.api.replies import Unauthenticated
from evolve.api.routes import ROUTES
from evolve.service.limits import TooMany
from tests.api.client import CANDIDATES, EVOLUTION, Client, named_token
from tests.world import HARMLESS, LOOP, TIGHTER

SESSION = "/api/v1/session"
ANONYMOUS = {"Authorization": None}
BROWSER = ANONYMOUS | {"Accept": "text/html", "Sec-Fetch-Site": "none"}
HIDDEN = "secret-project"


def follow(api, token):
    reply = api.send("GET", f"/?token={token}", headers=BROWSER)
    assert (reply.status, reply.headers["Cache-Control"]) == (302, "no-store")
    assert token not in str(reply.headers)
    assert "Set-Cookie" not in reply.headers
    return reply.headers["Location"]


def test_a_link_gives_the_page_its_token_for_a_code_that_works_once(api):
    code = follow(api, api.token).removeprefix("/#sign-in=")
    api.get(SESSION, 401, {"Authorization": f"Bearer {code}"})
    assert api.send("POST", "/sign-in", {"code": code}, {"Origin": "http://127.0.0.1:1"}).status == 403
    assert api.send("POST", "/sign-in", {"code": code}, ANONYMOUS).json["token"] == api.token
    assert api.post("/sign-in", 401, code=code)["code"] == "link-expired"


def test_a_code_expires():
    times = iter([0, links.CODE_SECONDS])
    codes = links.Codes(lambda: next(times))
    with pytest.raises(Unauthenticated):
        codes.redeem(codes.issue("token"))


def test_a_wrong_link_tells_the_page_or_the_program(api):
    assert follow(api, "%F0%9F%94%91") == "/#refused=unauthenticated"
    assert api.get("/?token=wrong", 401, ANONYMOUS)["code"] == "unauthenticated"


def test_a_browser_is_rid_of_its_cookies_and_a_program_keeps_its_own(api):
    def expired(path, headers):
        cookies = SimpleCookie()
        for header in api.send("GET", path, headers=headers).headers.getlist("Set-Cookie"):
            cookies.load(header)
        return {name for name, each in cookies.items() if (each["max-age"], each["path"]) == ("0", "/api/")}

    ours = {"loopy_token", f"loopy_token_{api.port}"}
    held = ANONYMOUS | {"Cookie": f"loopy_token={api.token}; loopy_token_77=x; other=1"}
    assert expired("/", BROWSER) == ours
    assert expired(SESSION, held | {"Sec-Fetch-Site": "same-origin"}) == ours | {"loopy_token_77"}
    assert expired(SESSION, held) == set()
    api.get(SESSION, 401, held | {"Authorization": "Bearer"})


def test_a_revoked_token_is_told_so_at_once_even_when_its_name_is_used_again(world):
    agent = Client(world, named_token(world, "agent", "viewer"))
    identity = agent.get(SESSION)["identity"]
    world.ok("token", "revoke", "agent")
    assert Client(world, named_token(world, "agent", "viewer")).get(SESSION)["identity"] != identity
    assert agent.get(SESSION, 401)["code"] == "revoked"
    assert follow(agent, agent.token) == "/#refused=revoked"


def test_the_owners_token_is_replaced_on_record(world, api):
    agent = Client(world, named_token(world, "agent", "viewer"))
    world.ok("token", "rotate", "--reason", "pasted in a chat")
    assert api.get(SESSION, 401)["code"] == "revoked"
    assert Client(world).get(SESSION)["role"] == "approver"
    assert agent.get(SESSION)["actor"] == "agent"
    assert world.types()[-1] == "owner-token-replaced"
    assert (world.root / "token").stat().st_mode & 0o777 == 0o600
    world.ok("audit", "verify")


def test_the_owners_token_may_be_saved_by_an_editor(world):
    (world.root / "token").write_bytes(b"\xef\xbb\xbfchosen-by-hand\r\n")
    assert Client(world, "chosen-by-hand").get(SESSION)["role"] == "approver"


def test_a_tokens_loops_are_shown_and_must_exist(world):
    world.install("other")
    kept = Client(world, named_token(world, "agent", "viewer", LOOP, "other", LOOP))
    named_token(world, "wide", "viewer")
    assert kept.get(SESSION)["loops"] == ["other", LOOP]
    assert [row.split("\t")[-1] for row in world.ok("token", "list").out.splitlines()] == [
        f"other,{LOOP}",
        "*",
    ]
    assert [each.get("loops") for each in world.ok("token", "list", "--json").json] == [["other", LOOP], None]
    assert [
        loops and json.loads(loops) for (loops,) in world.sql("SELECT loops FROM tokens ORDER BY name")
    ] == [
        ["other", LOOP],
        None,
    ]
    assert "no loop `typo`" in world.refused("token", "create", "x", "--role", "viewer", "--loop", "typo")


def test_no_route_shows_a_token_another_loop(world, api):
    world.install(HIDDEN)
    spec = (world.folder / "artifacts" / HIDDEN / "loop.source.yaml").read_text().replace(*HARMLESS)
    theirs = api.post(CANDIDATES.replace(LOOP, HIDDEN), 201, yaml=spec)["candidate"]["id"]
    api.post(f"{EVOLUTION}/rollback".replace(LOOP, HIDDEN), 409, reason="a refusal, for its history")
    named_token(world, f"{HIDDEN}-agent", "proposer")
    world.propose(TIGHTER)
    kept = Client(world, named_token(world, "agent", "approver", LOOP))
    recorded = world.types()

    def ask(route, loop, query=""):
        path = re.sub(r"<\w+>", theirs, route.path.replace("<loop>", loop))
        return kept.send(route.method, path + query, {} if route.method == "POST" else None)

    for route in ROUTES:
        if "<loop>" in route.path:
            hidden, missing = ask(route, HIDDEN), ask(route, "missing")
            assert (hidden.status, hidden.body.replace(HIDDEN.encode(), b"missing")) == (404, missing.body)
        else:
            assert ask(route, LOOP).status == 200, route.path
        if route.method == "GET":
            assert HIDDEN.encode() not in ask(route, LOOP).body, route.path
            named = ask(route, LOOP, f"?loop={HIDDEN}&candidate={theirs}")
            assert named.status >= 400 or HIDDEN.encode() not in named.body, route.path
    assert world.types() == recorded
    assert [loop["id"] for loop in kept.get("/api/v1/loops?limit=1")["loops"]] == [LOOP]


def test_a_route_that_forgets_a_tokens_loops_is_closed_to_it(world, monkeypatch):
    monkeypatch.setattr(app, "ROUTES", [msgspec.structs.replace(route, scoped=False) for route in ROUTES])
    kept = Client(world, named_token(world, "agent", "approver", LOOP))
    assert kept.get("/api/v1/loops", 403)["code"] == "scope"
    Client(world, named_token(world, "wide", "viewer")).get("/api/v1/loops")


def test_an_allowance_comes_back_evenly_and_is_never_saved_up():
    now = 0
    allowance = rates.Quota("proposals", 60, lambda: now)
    allowance.spend("agent", 60)
    allowance.spend("other", 60)
    now = 20
    with pytest.raises(TooMany) as refusal:
        allowance.spend("agent")
    assert refusal.value.retry_after == 40
    now = 60
    allowance.spend("agent")
    now = 10**6
    allowance.spend("agent", 60)
    with pytest.raises(TooMany):
        allowance.spend("agent")


def test_proposals_are_limited_by_number_and_size_but_not_the_owners(world, monkeypatch):
    monkeypatch.setattr(rates, "PROPOSALS_AN_HOUR", 4)
    agent = Client(world, named_token(world, "agent", "proposer"))
    agent.post(CANDIDATES, 201, yaml="#" * 3 * rates.PROPOSAL_BYTES)
    agent.propose(HARMLESS)
    recorded = world.types()
    reply = agent.send("POST", CANDIDATES, {"yaml": ""})
    assert (reply.status, reply.json["code"], world.types()) == (429, "too-many-proposals", recorded)
    assert 0 < int(reply.headers["Retry-After"]) <= 900
    agent.post(f"{EVOLUTION}/check", yaml="")
    Client(world).post(CANDIDATES, 201, yaml="#" * 5 * rates.PROPOSAL_BYTES)


def test_a_proposal_counts_by_what_it_stores_however_small_the_request(world, monkeypatch):
    monkeypatch.setattr(rates, "PROPOSALS_AN_HOUR", 5)
    padding = ("loopspec:", "#" * 2 * rates.PROPOSAL_BYTES + "\nloopspec:")
    large = world.propose(padding, HARMLESS)
    world.activate(padding)
    agent = Client(world, named_token(world, "agent", "proposer"))
    agent.post(f"{CANDIDATES}/{large}/repropose", 201)
    assert agent.post(CANDIDATES, 429, yaml="")["code"] == "too-many-proposals"


@pytest.mark.parametrize(("role", "status"), [("viewer", 403), ("approver", 409)])
def test_refusals_past_the_limit_are_not_recorded_and_block_no_rollback(world, monkeypatch, role, status):
    monkeypatch.setattr(rates, "REFUSALS_AN_HOUR", 1)
    noisy = Client(world, named_token(world, "noisy", role))
    noisy.post(f"{EVOLUTION}/rollback", status, reason="first")
    recorded = world.types()
    assert noisy.post(f"{EVOLUTION}/rollback", 429, reason="second")["code"] == "too-many-refusals"
    assert world.types() == recorded
    world.ok("evolve", "approve", LOOP, world.propose(HARMLESS), "--reason", "fine")
    noisy.post(f"{EVOLUTION}/rollback", 200 if role == "approver" else 429, reason="for real")
