"""The server, and who is calling it."""

from functools import partial

from flask import after_this_request

from evolve import __version__
from evolve.api.call import Call
from evolve.api.credentials import expire_cookies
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
    identity: str
    """Differs for each token, also for a new one of the same name. It grants nothing."""
    loops: tuple[str, ...] | None = None


def health(call: Call, asked: Query) -> Ok:
    """Whether the server is up, and can read the record."""
    with call.home.database.reading():
        return Ok(True)


def session(call: Call, asked: Query) -> Identity:
    """The token's role and loops, and the actor that is recorded when a body names none."""
    bearer = call.bearer
    return Identity(
        role=bearer.role,
        actor=bearer.caller(None).actor,
        named=bool(bearer.name),
        version=__version__,
        max_request_bytes=MAX_REQUEST_BYTES,
        identity=bearer.token_hash[:16],
        loops=bearer.loops,
    )


def sign_out(call: Call, asked: Body) -> Ok:
    """Clear the token's cookie. The token itself stays valid."""
    after_this_request(partial(expire_cookies, call.request))
    return Ok(True)


ROUTES = (
    Route("GET", f"{API}/health", health, scoped=True),
    Route("GET", f"{API}/session", session, scoped=True),
    Route("POST", f"{API}/session/end", sign_out, scoped=True),
)
