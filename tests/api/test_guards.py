import json
import re

import msgspec
import pytest

from evolve.api.routes import ROUTES
from evolve.service.queries import loops
from tests.api.client import CANDIDATES, EVOLUTION, WireClient, document
from tests.corpus import PROJECT
from tests.serving import serving
from tests.world import World

HEALTH = "/api/v1/health"
ANONYMOUS = {"Authorization": None}


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """One real server for the tests that do not care what it holds."""
    world = World(tmp_path_factory.mktemp("guards"))
    world.install()
    with serving(world) as server:
        yield WireClient(world, server.port)
    assert (world.root / "server.log").read_text() == ""


def proposal_of(size):
    body = json.dumps({"yaml": "#"}).encode()
    return body.replace(b"#", b"#" * (size - len(body) + 1))


def test_every_route_needs_a_token(api):
    for template, operations in document()["paths"].items():
        for method in operations:
            path = re.sub(r"{\w+}", "ship-watch", template)
            assert api.send(method.upper(), path, headers=ANONYMOUS).status == 401
    assert api.send("GET", "/api/v1/openapi.json", headers=ANONYMOUS).status == 401


@pytest.mark.parametrize(
    ("header", "value", "status"),
    [
        ("Authorization", "Bearer {}", 200),
        ("Authorization", "bearer {}", 200),
        ("X-Loopy-Token", "{}", 200),
        ("Cookie", "other=1; loopy_token={}", 200),
        ("Authorization", "Bearer {}x", 401),
        ("Authorization", "Bearer", 401),
        ("Authorization", "Basic {}", 401),
        ("Authorization", "Bearer caf\xe9", 401),
        ("X-Loopy-Token", "", 401),
        ("Cookie", "loopy_token=\xff\xfe", 401),
    ],
)
def test_the_token_comes_in_one_of_three_ways(shared, header, value, status):
    assert (
        shared.send("GET", HEALTH, headers=ANONYMOUS | {header: value.format(shared.token)}).status == status
    )


def test_a_wrong_header_does_not_fall_back_on_a_cookie_nor_does_a_query_count(api):
    api.get(HEALTH, 401, {"Authorization": "Bearer wrong", "Cookie": f"loopy_token={api.token}"})
    api.get(f"{HEALTH}?token={api.token}", 401, ANONYMOUS)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://127.0.0.1:{}"}, 200),
        ({"Host": "localhost:{}", "Origin": "http://localhost:{}"}, 200),
        ({"Sec-Fetch-Site": "same-origin"}, 200),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "https://127.0.0.1:{}"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "example.test:{}"}, 403),
        ({"Host": "example.test:{}", "Origin": "http://example.test:{}"}, 403),
        ({"Host": "127.0.0.1:1"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
    ],
)
def test_only_our_own_host_and_origin_are_served(shared, headers, status):
    shared.get(HEALTH, status, {name: value.format(shared.port) for name, value in headers.items()})


@pytest.mark.parametrize("chunked", [False, True])
@pytest.mark.parametrize(("size", "status"), [(65_536, 201), (65_537, 413), (3_000_000, 413)])
def test_the_ceiling_is_exactly_64_kib(shared, chunked, size, status):
    body = proposal_of(size)
    pieces = (body[at : at + 1000] for at in range(0, size, 1000))
    assert shared.send("POST", CANDIDATES, pieces if chunked else body).status == status


@pytest.mark.parametrize(("length", "status"), [(str(10**10), 413), ("many", 400)])
def test_what_waitress_refuses_by_itself_is_json_too(shared, length, status):
    assert shared.send("POST", CANDIDATES, b"", {"Content-Length": length}).status == status


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"{",
        b"[]",
        b"{}",
        b'{"yaml": 5}',
        b'{"yaml": NaN}',
        b'{"yaml": "\\ud800"}',
        b'{"yaml": "", "actor": "\\udc00"}',
        b'{"yaml": "\xff"}',
        b'{"\xff": 1}',
        pytest.param(b"[" * 60_000, id="deep"),
        pytest.param(b'{"yaml": "", "more": ' + b"[" * 30_000 + b"]" * 30_000 + b"}", id="deep inside"),
    ],
)
def test_a_bad_body_gets_400(shared, body):
    assert shared.send("POST", CANDIDATES, body).status == 400


@pytest.mark.parametrize(
    ("content_type", "status"),
    [("application/json; charset=utf-8", 201), ("text/plain", 415), ("application/x+json", 415), (None, 415)],
)
def test_a_post_is_json(shared, content_type, status):
    assert shared.send("POST", CANDIDATES, {"yaml": ""}, {"Content-Type": content_type}).status == status


def test_a_body_may_start_with_a_byte_order_mark(shared):
    assert shared.send("POST", CANDIDATES, b'\xef\xbb\xbf{"yaml": ""}').status == 201


def test_a_wrong_choice_is_answered_with_the_right_ones(shared):
    action = shared.send("POST", f"{CANDIDATES}/any/actions", {"action": "approve", "reason": "fine"})
    assert "`action` (activate or reject)" in action.json["hint"]
    assert "`status` (candidate or " in shared.send("GET", f"{CANDIDATES}?status=pending").json["hint"]


@pytest.mark.parametrize(
    ("path", "kind"), [("/nothing", "text/html"), ("/api/v1/nothing", "application/json")]
)
def test_a_browser_at_a_wrong_address_gets_the_page_except_in_the_api(shared, path, kind):
    reply = shared.send("GET", path, headers={"Accept": "text/html"})
    assert (reply.status, reply.headers["Content-Type"].partition(";")[0]) == (404, kind)


def test_unknown_paths_and_methods_get_json(shared):
    for path in (
        "/api/v1/nothing",
        "/api/v1//loops",
        "/nothing",
        "/static/nothing.js",
        "/static/../README.md",
    ):
        assert shared.get(path, 404)["error"]
    for method in ("GET", "DELETE", "OPTIONS"):
        reply = shared.send(method, f"{EVOLUTION}/rollback")
        assert (reply.status, reply.headers["Allow"]) == (405, "POST")


def test_a_broken_database_is_503_and_a_fault_of_ours_500_without_a_traceback(
    world, api, monkeypatch, caplog
):
    (world.root / "audit.db").write_bytes(b"not a database" * 100)
    assert "audit.db" in api.get("/api/v1/loops", 503)["error"]
    monkeypatch.setattr(loops, "overview", lambda *_, **__: 1 / 0)
    assert "Zero" not in str(api.get(f"/api/v1/loops?token={api.token}", 500))
    assert "ZeroDivisionError" in caplog.text
    assert api.token not in caplog.text


@pytest.mark.parametrize(
    "path", ["/", "/gates", "/inbox", "/audit", "/loops/any/candidates/thing", "/static/app.js"]
)
def test_the_page_loads_without_a_token_under_a_strict_policy(shared, path):
    reply = shared.send("GET", path, headers=ANONYMOUS)
    policy = reply.headers["Content-Security-Policy"]
    assert (reply.status, reply.headers["Referrer-Policy"]) == (200, "no-referrer")
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy


def test_every_route_is_in_the_manual_and_has_its_own_operation():
    manual = (PROJECT / "docs" / "api.md").read_text(encoding="utf-8")
    operations = [each for methods in document()["paths"].values() for each in methods.values()]
    assert len({each["operationId"] for each in operations if each["summary"]}) == len(ROUTES)
    for route in ROUTES:
        path = route.path.replace("/api/v1", "").replace("/loops/<loop>/evolution", "…")
        start = f"| `{route.method} {path.replace('<', '{').replace('>', '}')}` |"
        (row,) = (line for line in manual.splitlines() if line.startswith(start))
        fields = {field.encode_name for field in msgspec.structs.fields(route.takes)} - {"actor"}
        assert [name for name in fields if not re.search(rf"`{name}\b", row)] == [], row
