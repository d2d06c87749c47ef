import json
import logging
import queue
import socket
import ssl
import stat
import threading
import time
from base64 import b64decode
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import trustme
from standardwebhooks import Webhook

from evolve.lifecycle.events import FACT_TYPES
from evolve.service.webhooks import delivery, posting
from evolve.service.webhooks.messages import NEWS
from evolve.store.webhooks import Secrets
from tests.serving import serving
from tests.world import COSTLIER, HARMLESS, LOOP, TIGHTER, World, wait_until

WHY = ("--reason", "<!channel> *private*")
ADDRESS = "http://127.0.0.1:3210"


class Receiver(ThreadingHTTPServer):
    """Answers with each of `statuses` in turn, and then with 204."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/S3CRET"
        self.statuses, self.requests = [], queue.Queue()

    def take(self, count):
        return [self.requests.get(timeout=60) for _ in range(count)]

    def types(self, count):
        return [json.loads(body)["type"] for body, _ in self.take(count)]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests.put((self.rfile.read(int(self.headers["Content-Length"])), dict(self.headers)))
        self.send_response(self.server.statuses.pop(0) if self.server.statuses else 204)
        self.send_header("Location", "/elsewhere")
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def receiver(monkeypatch):
    monkeypatch.setattr(delivery, "FIRST_PAUSE_SECONDS", 0.01)
    with Receiver() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def deliver(world):
    courier = delivery.Courier(world.home, ADDRESS)
    courier()
    for thread in courier.threads.values():
        thread.join(60)


def states(world):
    return {each["name"]: each for each in world.ok("webhook", "list", "--json").json}


def test_all_news_is_a_type_of_event():
    assert set(NEWS) <= set(FACT_TYPES)


def test_news_arrives_signed_in_order_and_with_none_of_the_users_markup(world, receiver, caplog):
    caplog.set_level(logging.DEBUG)
    world.propose(TIGHTER)
    key = world.ok("webhook", "add", "chat", receiver.url).out.strip()
    candidate = world.activate(
        COSTLIER, waive="budget-tokens,budget-wallclock", actor="<!here> @al_ice *a.io*"
    )
    world.ok("evolve", "rollback", LOOP, *WHY, "--actor", "bob")
    assert states(world)["chat"]["waiting"] == 3
    deliver(world), deliver(world)

    bodies = [Webhook(key).verify(body, headers) for body, headers in receiver.take(3)]
    link = f"{ADDRESS}/loops/{LOOP}/candidates/{candidate}"
    gates = "budget-tokens, budget-wallclock"
    assert [body["text"] for body in bodies] == [
        f"{LOOP}: pat proposed {candidate}, which waits for a decision (gates: {gates}). {link}",
        f"{LOOP}: here al_ice a io activated {candidate}, waiving {gates}. {link}",
        f"{LOOP}: bob rolled back {candidate}. {link}",
    ]
    assert bodies[0]["data"].items() >= {"loopId": LOOP, "candidate": candidate, "link": link}.items()
    assert bodies[0]["data"]["gates"] == gates.split(", ")
    assert set("<*@").isdisjoint(json.dumps(bodies))
    assert (receiver.requests.empty(), states(world)["chat"]["waiting"]) == (True, 0)
    assert "S3CRET" not in caplog.text


def test_a_message_is_tried_again_under_one_id_before_the_next_and_no_redirect_is_followed(world, receiver):
    world.ok("webhook", "add", "chat", receiver.url)
    receiver.statuses = [500, 307, 404]
    world.activate(HARMLESS)
    deliver(world)
    ids = [headers["webhook-id"] for _, headers in receiver.take(5)]
    assert (ids[:4], ids[4] != ids[0], receiver.requests.empty()) == ([ids[0]] * 4, True, True)
    assert world.ok("webhook", "list").out.endswith("\tok\n")


def test_the_end_of_a_trial_is_told_with_its_cause(world, receiver):
    candidate = world.propose(HARMLESS)
    world.ok("webhook", "add", "chat", receiver.url)
    world.ok("evolve", "approve", LOOP, candidate, *WHY, "--trial", "2")
    world.process("exec", LOOP, "--", "false")
    deliver(world)
    begun, ended = (json.loads(body) for body, _ in receiver.take(2))
    assert ", on trial for 2 runs. " in begun["text"]
    assert (ended["data"]["cause"], ", because its trial failed. " in ended["text"]) == ("trial-failed", True)


def test_rejecting_many_is_one_message(world, receiver):
    first, second, third = (world.propose(edit) for edit in (HARMLESS, TIGHTER, COSTLIER))
    world.ok("webhook", "add", "chat", receiver.url)
    world.ok("evolve", "reject", LOOP, first, second, *WHY)
    world.ok("evolve", "reject", LOOP, third, *WHY)
    deliver(world)
    many, one = (json.loads(body) for body, _ in receiver.take(2))
    assert {many["data"]["candidate"], *many["data"]["others"]} == {first, second}
    assert (" and 1 other. " in many["text"], one["data"]["candidate"]) == (True, third)


def test_pauses_double_up_to_a_limit_and_heed_the_receiver():
    assert [delivery.pause_after(failures) for failures in (1, 2, 3, 9, 10, 10**6)] == [
        1,
        2,
        4,
        256,
        300,
        300,
    ]
    assert (delivery.pause_after(1, asked=30), delivery.pause_after(1, asked=10**8)) == (30, 300)


def test_dead_receivers_show_in_the_list_and_delay_no_other(world, receiver, monkeypatch):
    monkeypatch.setattr(posting, "TIMEOUT_SECONDS", 1)
    with socket.create_server(("127.0.0.1", 0)) as silent, socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for name, each in (("a-silent", silent), ("b-closed", closed)):
            world.ok("webhook", "add", name, f"http://127.0.0.1:{each.getsockname()[1]}/S3CRET")
        world.ok("webhook", "add", "chat", receiver.url)
        world.activate(HARMLESS)
        courier = delivery.Courier(world.home, ADDRESS)
        courier()
        assert receiver.types(2) == ["proposed", "activated"]
        wait_until(lambda: states(world)["a-silent"]["failures"] and states(world)["b-closed"]["failures"])
        listed = world.ok("webhook", "list").out
        assert ("no answer within 1 s" in listed, "connection refused" in listed) == (True, True)
        assert (states(world)["b-closed"]["waiting"], "S3CRET" in listed) == (2, False)
        for name in states(world):
            world.ok("webhook", "remove", name)
        wait_until(lambda: not any(thread.is_alive() for thread in courier.threads.values()))


def send(url):
    return posting.post(Secrets(url, "whsec_a2V5"), "msg_1", b"{}")[0]


OK, HINTS = b"HTTP/1.1 200 OK\r\n", b"HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n"
TOO_SLOW = "no answer within 0.3 s"


@pytest.mark.parametrize(
    ("parts", "error"),
    [
        ([HINTS, b"HTTP/1.1 102 Processing\r\n\r\n" + OK + b"\r\n"], None),
        ([HINTS, b"HTTP/1.1 500 No\r\n\r\n"], "it answered 500"),
        ([OK + b"Content-Length: 500\r\n\r\n", *[b"x"] * 500], None),
        ([OK + b"Drip: ", *[b"x"] * 500, b"\r\n\r\n"], TOO_SLOW),
        ([*[HINTS] * 500, OK + b"\r\n"], TOO_SLOW),
        ([*[b"HTTP/1.1 100 Continue\r\n\r\n"] * 500, OK + b"\r\n"], TOO_SLOW),
    ],
)
def test_only_the_final_head_counts_and_all_of_it_must_come_in_time(receiver, monkeypatch, parts, error):
    def drip(handler):
        handler.rfile.read(int(handler.headers["Content-Length"]))
        with suppress(ConnectionError):
            for part in parts:
                handler.wfile.write(part)
                time.sleep(0.01)

    monkeypatch.setattr(Handler, "do_POST", drip)
    monkeypatch.setattr(posting, "TIMEOUT_SECONDS", 0.3 if error == TOO_SLOW else 4)
    assert send(receiver.url) == error


def test_over_tls_only_a_trusted_certificate_gets_the_message(receiver, monkeypatch, tmp_path):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    assert send(receiver.url.replace("http:", "https:")) == "the TLS handshake failed"
    with Receiver() as secure:
        secure.socket = context.wrap_socket(secure.socket, server_side=True)
        threading.Thread(target=secure.serve_forever, args=(0.01,), daemon=True).start()
        url = secure.url.replace("http:", "https:")
        assert send(url) == "its certificate is not trusted"
        authority.cert_pem.write_to_path(tmp_path / "ca.pem")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
        assert (send(url), secure.requests.qsize()) == (None, 1)
        secure.shutdown()


def test_logins_in_urls_are_used_and_loopback_goes_through_no_proxy(receiver, monkeypatch):
    monkeypatch.setenv("http_proxy", f"gate:k%40y@127.0.0.1:{receiver.server_port}")
    monkeypatch.setenv("no_proxy", "")
    assert (send("http://me:p%C3%A4ss@hooks.invalid/é"), send(receiver.url)) == (None, None)
    (_, proxied), (_, direct) = receiver.take(2)
    logins = [b64decode(proxied[name][6:]).decode() for name in ("proxy-authorization", "authorization")]
    assert (logins, proxied["Host"]) == (["gate:k@y", "me:päss"], "hooks.invalid")
    assert "proxy-authorization" not in direct


def test_the_server_delivers_what_happened_while_it_was_down_and_carries_on_after_a_restart(world, receiver):
    world.ok("webhook", "add", "chat", receiver.url)
    candidate = world.propose(HARMLESS)
    with serving(world) as server:
        assert f":{server.port}/loops/".encode() in receiver.take(1)[0][0]
        wait_until(lambda: not states(world)["chat"]["waiting"])
    world.ok("evolve", "reject", LOOP, candidate, *WHY)
    with serving(world):
        assert receiver.types(1) == ["rejected"]
        world.hand_edit(TIGHTER)
        assert receiver.types(1) == ["drifted"]
    assert len([name for name, content in world.files().items() if b"S3CRET" in content]) == 1


def test_the_url_and_key_are_in_one_private_file_and_in_no_backup(world):
    url = "https://example.com/S3CRET"
    key = world.process("webhook", "add", "chat", "-", stdin=f"\ufeff{url}\r\n").out.strip()
    (path,) = (world.root / "webhooks").iterdir()
    assert (json.loads(path.read_text())["url"], stat.S_IMODE(path.stat().st_mode)) == (url, 0o600)
    copy = World(world.folder / "copy")
    assert "add them again" in world.ok("audit", "backup", copy.root).err
    holders = [name for name, held in world.files().items() if b"S3CRET" in held or key.encode() in held]
    assert holders == [str(path)]

    assert "add it again" in copy.ok("webhook", "list").out
    copy.ok("webhook", "add", "chat", url)
    assert copy.ok("webhook", "list").out == "chat\t0\t-\tok\n"
    assert "already exists" in world.refused("webhook", "add", "chat", url)
    world.ok("webhook", "remove", "chat")
    assert (states(world), path.exists()) == ({}, False)


@pytest.mark.parametrize(
    "words",
    [
        ("add", "https://example.com/S3CRET", "chat"),
        ("add", "chat", "example.com/S3CRET"),
        ("add", "chat", "file:///S3CRET"),
        ("add", "chat", "https://example.com:S3CRET/"),
        ("add", "chat", "https://[S3CRET/"),
        ("add", "chat", "https://example.com/S3CRET\nHost: x"),
        ("add", "chat", "https://example.com/S3CRET\udcff"),
        ("add", "chat", "https://example.com/S3CRET", "--reason", "for https://example.com/S3CRET"),
        ("remove", "https://example.com/S3CRET"),
    ],
)
def test_bad_input_is_refused_without_being_repeated(world, words):
    before = world.types()
    assert ("S3CRET" in world.refused("webhook", *words), world.types()) == (False, before)


def test_delivery_carries_on_when_an_older_database_is_put_back(world, receiver):
    world.ok("webhook", "add", "chat", receiver.url)
    world.ok("audit", "backup", world.folder / "backup")
    world.propose(HARMLESS), world.propose(TIGHTER)
    deliver(world), receiver.take(2)
    for path in world.root.glob("audit.db*"):
        path.unlink()
    (world.folder / "backup" / "audit.db").rename(world.root / "audit.db")
    world.activate(HARMLESS)
    deliver(world)
    assert receiver.types(2) == ["proposed", "activated"]
