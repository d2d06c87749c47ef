"""Whatever other clients do, an approver's rollback is answered. Tested by counts and order."""

import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from http.client import HTTPResponse, IncompleteRead

import pytest
from flask import Response

from evolve.api import app, connections, jobs, lanes
from evolve.api.connections import Connections
from evolve.api.routes import ROUTES
from evolve.api.routes.route import Route
from evolve.api.shapes import Ok, Query
from evolve.api.sorting import Sorter
from tests.api.client import EVOLUTION, WireClient, named_token
from tests.world import HARMLESS, wait_until

ROOM = 40
CROWD = 3 * ROOM
LARGE = 8 << 20
"""More than the system buffers for a socket."""


class Stage:
    """The real server in this process, with routes that stay busy until the test lets them go."""

    def __init__(self, world, stack, monkeypatch):
        self.world, self.stack = world, stack
        self.begun = []
        self.go = threading.Event()

        def route(name, work, handler):
            def wrapped(call, asked: Query):
                self.begun.append(call.caller(None))
                return handler()

            wrapped.__name__ = name
            return Route("GET", f"/api/{name}", wrapped, work=work)

        busy = [route(work, work, lambda: Ok(self.go.wait())) for work in ("light", "heavy", "decision")]
        large = route("large", "light", lambda: Response(bytes(1 << 20) for _ in range(LARGE >> 20)))
        monkeypatch.setattr(app, "ROUTES", (*ROUTES, *busy, large))
        monkeypatch.setattr(connections, "ACCEPTED_AT_ONCE", ROOM // 5)
        monkeypatch.setattr(connections, "TICK_SECONDS", 0.01)
        listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        self.port = listener.getsockname()[1]
        sorted_into = lanes.Lanes(Sorter(world.home, app.ROUTES))
        self.server = stack.enter_context(
            closing(Connections(app.create_app(world.home), sorted_into, listener))
        )
        stopping = threading.Event()
        (polling,) = jobs.start([jobs.Job("poll", self.server.poll, 0)], stopping)
        for undo in (polling.join, stopping.set, self.go.set):
            stack.callback(undo)
        self.owner = WireClient(world, self.port)

    def connect(self, sent=""):
        client = self.stack.enter_context(socket.create_connection(("127.0.0.1", self.port), timeout=30))
        with suppress(ConnectionError):
            client.sendall(sent.encode())
        return client

    def ask(self, name, token):
        head = f"Host: 127.0.0.1:{self.port}\r\nAuthorization: Bearer {token}"
        return self.connect(f"GET /api/{name} HTTP/1.1\r\n{head}\r\n\r\n")

    def roll_back(self):
        assert self.owner.post(f"{EVOLUTION}/rollback", reason="3 am")["candidate"]["status"] == "rolled-back"


@pytest.fixture
def stage(world, monkeypatch):
    world.activate(HARMLESS)
    with ExitStack() as stack:
        yield Stage(world, stack, monkeypatch)


def reply_to(client):
    response = HTTPResponse(client)
    response.begin()
    return response.status, response.headers, response.read()


def is_dropped(client):
    try:
        return client.recv(1, socket.MSG_PEEK) == b""
    except ConnectionError:
        return True


@pytest.mark.parametrize("sent", ["", "GET / HT", "POST / HTTP/1.1\r\nContent-Length: 9\r\n\r\n{"])
def test_unfinished_requests_make_room_oldest_first_but_a_waiting_decision_stays(stage, monkeypatch, sent):
    monkeypatch.setattr(connections, "MAX_IDLE", ROOM)
    waiting = stage.ask("decision", stage.owner.token)
    wait_until(lambda: stage.begun)
    crowd = [stage.connect(sent) for _ in range(CROWD)]
    stage.roll_back()
    assert all(map(is_dropped, crowd[: CROWD - ROOM]))
    stage.go.set()
    assert reply_to(waiting)[0] == 200


def test_a_reply_that_was_long_in_coming_is_not_taken_for_a_slow_reader(stage, monkeypatch):
    monkeypatch.setattr(connections, "MAX_IDLE", ROOM)
    waiting = stage.ask("decision", stage.owner.token)
    wait_until(lambda: stage.begun)
    crowd = [stage.connect() for _ in range(ROOM)]
    wait_until(lambda: len(stage.server._open) == ROOM + 1)
    flush = connections.Connection._flush_some

    def once_room_is_made(connection, **options):
        wait_until(lambda: len(stage.server._open) <= ROOM)
        return flush(connection, **options)

    monkeypatch.setattr(connections.Connection, "_flush_some", once_room_is_made)
    stage.go.set()
    assert (reply_to(waiting)[0], is_dropped(crowd[0])) == (200, True)


def test_unfinished_requests_hold_a_bounded_number_of_bytes(stage, monkeypatch):
    monkeypatch.setattr(connections, "MAX_HELD_BYTES", 100_000)
    idle = stage.connect()
    crowd = [
        stage.connect("POST / HTTP/1.1\r\nContent-Length: 90000\r\n\r\n" + "x" * 40_000) for _ in range(5)
    ]
    assert all(map(is_dropped, crowd[:3]))
    idle.sendall(f"GET /api/v1/health HTTP/1.1\r\nHost: 127.0.0.1:{stage.port}\r\n\r\n".encode())
    assert reply_to(idle)[0] == 401


def test_unread_replies_hold_no_thread_and_a_bounded_number_of_bytes(stage, monkeypatch):
    monkeypatch.setattr(connections, "MAX_HELD_BYTES", 3 * LARGE)
    crowd = [stage.ask("large", stage.owner.token) for _ in range(16)]
    wait_until(lambda: len(stage.begun) == len(crowd))
    stage.roll_back()
    assert stage.owner.get("/api/v1/loops")["loops"]
    with pytest.raises((IncompleteRead, ConnectionError)):
        reply_to(crowd[0])
    assert len(reply_to(crowd[-1])[2]) == LARGE


@pytest.mark.parametrize(("work", "share"), [("heavy", 1), ("light", 2), ("decision", 2)])
def test_a_viewers_flood_waits_behind_itself(stage, work, share):
    viewer = named_token(stage.world, "viewer", "viewer")
    crowd = [stage.ask(work, viewer) for _ in range(CROWD)]
    wait_until(lambda: len(stage.begun) == share)
    stage.roll_back()
    assert stage.owner.get("/api/v1/loops")["loops"]
    stage.ask(work, named_token(stage.world, "colleague", "viewer"))
    wait_until(lambda: len(stage.begun) > share)
    assert [caller.actor for caller in stage.begun] == ["viewer"] * share + ["colleague"]
    stage.go.set()
    assert {reply_to(client)[0] for client in crowd} == {200}


def test_a_decision_starts_at_once_though_every_lane_is_full(stage):
    for name in ("one", "two"):
        token = named_token(stage.world, name, "approver")
        for work in ("heavy", "light", "decision"):
            for _ in range(10):
                stage.ask(work, token)
    wait_until(lambda: len(stage.begun) == 2 + 4 + 20)
    stage.roll_back()


def test_a_full_queue_refuses_only_those_who_filled_it(stage, monkeypatch):
    monkeypatch.setattr(lanes, "MAX_WAITING", 10)
    viewer = named_token(stage.world, "viewer", "viewer")
    stage.ask("heavy", viewer)
    wait_until(lambda: stage.begun)
    with ThreadPoolExecutor(15) as pool:
        replies = [pool.submit(reply_to, stage.ask("heavy", viewer)) for _ in range(15)]
        wait_until(lambda: sum(each.done() for each in replies) == 5)
        stage.ask("heavy", stage.owner.token)
        wait_until(lambda: len(stage.begun) == 2)
        stage.go.set()
    answers = sorted(
        (status, headers.get("Retry-After")) for status, headers, _ in (each.result() for each in replies)
    )
    assert answers == [(200, None)] * 10 + [(429, "1")] * 5


def test_a_long_pipeline_is_answered_in_part_and_closed(stage):
    client = stage.connect(f"GET /api/v1/health HTTP/1.1\r\nHost: 127.0.0.1:{stage.port}\r\n\r\n" * 100)
    with client.makefile("rb") as replies:
        answered = replies.read()
    assert answered.count(b"HTTP/1.1 401") == connections.MAX_PIPELINED
    assert answered.count(b"Connection: close") == 1


def test_a_caller_has_left_when_it_hangs_up_or_its_token_is_revoked(stage):
    client = stage.ask("decision", stage.owner.token)
    wait_until(lambda: stage.begun)
    stage.ask("decision", named_token(stage.world, "alice", "approver"))
    wait_until(lambda: len(stage.begun) == 2)
    owner, alice = stage.begun
    assert (owner.has_left(), alice.has_left()) == (False, False)
    client.close()
    wait_until(owner.has_left)
    stage.world.ok("token", "revoke", "alice")
    assert alice.has_left()
