"""Every route of the API, declared once for the server and for its OpenAPI document."""

from collections.abc import Callable
from typing import Any

from flask import Response
from msgspec import Struct

from evolve.api import commands, queries, shapes
from evolve.api.call import Call

API = "/api/v1"
LOOP = f"{API}/loops/<loop>"
EVOLUTION = f"{LOOP}/evolution"
CANDIDATE = f"{EVOLUTION}/candidates/<candidate>"


class Route(Struct, frozen=True):
    method: str
    path: str
    handler: Callable[[Call, Any], Struct | Response]
    status: int = 200
    streams: type[Struct] | None = None
    """The shape of a reply that the handler encodes itself."""

    @property
    def takes(self) -> Any:
        return self.handler.__annotations__["asked"]

    @property
    def gives(self) -> Any:
        return self.streams or self.handler.__annotations__["return"]


ROUTES = (
    Route("GET", f"{API}/health", queries.health),
    Route("GET", f"{API}/session", queries.session),
    Route("POST", f"{API}/session/end", commands.sign_out),
    Route("GET", f"{API}/gates", queries.gates),
    Route("GET", f"{API}/loops", queries.overview),
    Route("GET", LOOP, queries.loop),
    Route("POST", f"{LOOP}/rebuild", commands.rebuild),
    Route("GET", f"{EVOLUTION}/candidates", queries.candidates, streams=shapes.Candidates),
    Route("POST", f"{EVOLUTION}/candidates", commands.propose, 201),
    Route("GET", CANDIDATE, queries.candidate),
    Route("POST", f"{CANDIDATE}/actions", commands.decide),
    Route("POST", f"{CANDIDATE}/repropose", commands.propose_again, 201),
    Route("POST", f"{EVOLUTION}/rollback", commands.roll_back),
    Route("POST", f"{EVOLUTION}/check", queries.check),
    Route("GET", f"{EVOLUTION}/drift", queries.hand_edit),
    Route("POST", f"{EVOLUTION}/adopt", commands.adopt, 201),
    Route("POST", f"{EVOLUTION}/restore", commands.restore),
    Route("GET", f"{EVOLUTION}/history", queries.history),
    Route("GET", f"{EVOLUTION}/outcomes", queries.run_outcomes),
    Route("GET", f"{EVOLUTION}/revisions/<revision>", queries.source),
    Route("GET", f"{EVOLUTION}/diff", queries.difference),
)
