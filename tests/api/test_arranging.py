"""Holds, standing orders, waiting and retiring, through the API."""

import pytest

from tests.api.client import EVOLUTION, Client, WireClient, named_token
from tests.serving import serving
from tests.world import COSTLIER, HARMLESS, LOOP, REWORDED, finish, wait_until

THE_LOOP = f"/api/v1/loops/{LOOP}"


@pytest.fixture
def client(world):
    return Client(world)


def test_a_loop_is_held_and_released(client):
    assert client.post(f"{THE_LOOP}/hold", reason="paging", actor="bob")["loop"]["hold"]["actor"] == "bob"
    assert "hold" not in client.post(f"{THE_LOOP}/release")["loop"]


def test_an_approval_takes_a_trial_and_a_time_and_is_kept(client):
    candidate = client.propose(HARMLESS)["id"]
    assert client.decide(candidate, status=400, **{"for": "a week"})["code"] == "bad-duration"
    assert client.decide(candidate, "reject", 400, trial=2)["code"] == "bad-request"
    order = client.decide(candidate, trial=2, wait="1s", **{"for": "7d"})["order"]
    assert (order["trial"], client.get(THE_LOOP)["loop"]["order"]) == (2, order)
    assert client.post(f"{EVOLUTION}/keep", 409, reason="good", expected="other")["code"] == "moved-on"
    assert "order" not in client.post(f"{EVOLUTION}/keep", reason="good", expected=candidate)["loop"]


def test_runs_are_retired_with_a_rollback_or_by_name(client, world):
    world.activate(REWORDED, waive="instructions-changed")
    world.journal("default", "parked in a sleep")
    assert client.post(f"{EVOLUTION}/rollback", 409, reason="no")["code"] == "unfinished-runs"
    assert client.post(f"{EVOLUTION}/rollback", reason="no", retireRuns=True)["retiredRuns"] == ["default"]
    world.journal("default", "crashed")
    assert [run["status"] for run in client.get(THE_LOOP)["loop"]["attention"]] == ["failed"]
    assert "attention" not in client.post(f"{THE_LOOP}/retire", run="default")["loop"]


@pytest.mark.parametrize(
    ("path", "body"), [("hold", {}), ("release", {}), ("retire", {"run": "x"}), ("evolution/keep", {})]
)
def test_each_needs_an_approver(world, path, body):
    Client(world, named_token(world, "agent", "proposer")).post(
        f"{THE_LOOP}/{path}", 403, reason="mine", **body
    )


def test_the_loop_names_the_adopting_candidate_and_then_the_kept_edit(client, world):
    world.hand_edit(COSTLIER)
    adopted = world.ok("evolve", "adopt", LOOP).out.split("\t")[0]
    loop = client.get(THE_LOOP)["loop"]
    assert loop["adoptedBy"] == adopted
    client.post(f"{EVOLUTION}/restore", reason="no", expected=loop["sourceHash"])
    (notice,) = client.get(THE_LOOP)["loop"]["notices"]
    assert f"kept/{LOOP}/{loop['sourceHash']}" in notice


def test_a_real_server_settles_orders_and_decides_nothing_for_a_client_that_has_gone(world):
    from http.client import HTTPConnection

    first = world.activate(HARMLESS)
    temporary = world.activate(REWORDED, waive="instructions-changed", flags=("--for", "1ms"))
    with serving(world) as server:
        wait_until(lambda: world.statuses()[temporary] == "rolled-back")
        run = world.start("exec", LOOP, "--", "sh", "-c", "echo up; read line")
        assert run.stdout.readline() == "up\n"
        connection = HTTPConnection("127.0.0.1", server.port)
        token = WireClient(world, server.port).token
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        connection.request("POST", f"{EVOLUTION}/rollback", '{"reason": "now", "wait": "1m"}', headers)
        connection.sock.shutdown(1)
        wait_until(lambda: ("client-gone",) in world.sql("SELECT code FROM refusals"))
        connection.close()
        finish(run, "\n")
    assert world.statuses()[first] == "active"
