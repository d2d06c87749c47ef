"""The server, and who is calling it."""

from functools import partial

from flask import after_this_request

from evolve import __version__
from evolve.api.call import Call
from evolve.api.credentials import forget
from evolve.api.guards import MAX_REQUEST_BYTES
from evolve.api.routes.route import API, Route
from evolve.api.shapes import Body, Ok, Query
from evolve.lifecycle.values import Role
from evolve.service.records import Record


class Identity(Record, frozen=True):
    role: Role
    actor: str
    named: bool
    version: str
    max_request_bytes: int


def health(_call: Call, asked: Query) -> Ok:
    """Whether the server is up."""
    return Ok(True)


def session(call: Call, asked: Query) -> Identity:
    """The token's role, and the actor that is recorded when a body names none."""
    caller = call.caller(None)
    return Identity(caller.role, caller.actor, bool(call.bearer.name), __version__, MAX_REQUEST_BYTES)


def sign_out(call: Call, asked: Body) -> Ok:
    """Clear the browser's cookies. The token itself stays valid."""
    after_this_request(partial(forget, call.request))
    return Ok(True)


ROUTES = (
    Route("GET", f"{API}/health", health, scoped=True),
    Route("GET", f"{API}/session", session, scoped=True),
    Route("POST", f"{API}/session/end", sign_out, scoped=True),
)
