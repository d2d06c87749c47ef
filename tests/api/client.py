"""Callers of the API. Every reply that they get is checked against the OpenAPI document."""

import json
import re
from contextlib import closing
from functools import cache
from http.client import HTTPConnection
from typing import NamedTuple

from jsonschema import Draft202012Validator

from evolve.api import openapi
from evolve.api.app import create_app
from evolve.service.settings.tokens import owner_token
from tests.world import LOOP

JSON = "application/json"
EVOLUTION = f"/api/v1/loops/{LOOP}/evolution"
CANDIDATES = f"{EVOLUTION}/candidates"

document = cache(openapi.document)


class Reply(NamedTuple):
    status: int
    headers: object
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


@cache
def validator(template, method, status):
    responses = document()["paths"][template][method]["responses"]
    schema = (responses[str(status)] if status < 400 else responses["default"])["content"][JSON]["schema"]
    return Draft202012Validator(schema | {"components": document()["components"]})


def require_documented(method, path, reply):
    for template, operations in document()["paths"].items():
        if method.lower() in operations and re.fullmatch(re.sub(r"{\w+}", "[^/]+", template), path):
            validator(template, method.lower(), reply.status).validate(reply.json)
            return
    if reply.status >= 400:
        validator("/api/v1/health", "get", reply.status).validate(reply.json)


class Client:
    """In this process, which is quicker. A header set to None is left out."""

    port = 4000

    def __init__(self, world, token=None):
        self.world = world
        self.token = token or owner_token(world.home)
        self.app = create_app(world.home)

    def send(self, method, path, body=None, headers=None):
        usual = {"Authorization": f"Bearer {self.token}", "Content-Type": None if body is None else JSON}
        given = {name: value for name, value in (usual | (headers or {})).items() if value is not None}
        reply = self.exchange(
            method, path, json.dumps(body).encode() if isinstance(body, dict) else body, given
        )
        if path.startswith("/api/") and reply.status != 304:
            assert reply.headers["Content-Type"] == JSON
            require_documented(method, path.partition("?")[0], reply)
        return reply

    def exchange(self, method, path, body, headers):
        response = self.app.test_client(use_cookies=False).open(
            path, method=method, data=body, headers=headers, base_url=f"http://127.0.0.1:{self.port}"
        )
        with response:
            return Reply(response.status_code, response.headers, response.data)

    def get(self, path, status=200, headers=None):
        return self._expect(status, self.send("GET", path, headers=headers))

    def post(self, path, status=200, **body):
        return self._expect(status, self.send("POST", path, body))

    def propose(self, *edits, **body):
        yaml = self.world.draft(*edits).read_bytes().decode()
        return self.post(CANDIDATES, 201, yaml=yaml, **body)["candidate"]

    def decide(self, candidate, action="activate", status=200, **body):
        return self.post(
            f"{CANDIDATES}/{candidate}/actions", status, **{"action": action, "reason": "fine"} | body
        )

    def _expect(self, status, reply):
        assert reply.status == status, reply.body
        return reply.json


class WireClient(Client):
    """Over a socket, to a real server."""

    def __init__(self, world, port, token=None):
        self.world, self.port, self.token = world, port, token or owner_token(world.home)

    def exchange(self, method, path, body, headers):
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read())


def named_token(world, name, role, *loops):
    kept_to = [word for loop in loops for word in ("--loop", loop)]
    return world.ok("token", "create", name, "--role", role, *kept_to).out.strip()
