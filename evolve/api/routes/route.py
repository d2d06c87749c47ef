"""What a route declares. Its handler's docstring is its summary in the OpenAPI document."""

from collections.abc import Callable
from typing import Any, Literal

from flask import Response
from msgspec import Struct

from evolve.api.call import Call

API = "/api/v1"
LOOP = f"{API}/loops/<loop>"
EVOLUTION = f"{LOOP}/evolution"
CANDIDATE = f"{EVOLUTION}/candidates/<candidate>"

Work = Literal["light", "heavy", "decision"]
"""Heavy work can keep the processor for seconds. A decision may wait for minutes, and must never queue."""


class Route(Struct, frozen=True):
    method: str
    path: str
    handler: Callable[[Call, Any], Struct | Response]
    status: int = 200
    streams: type[Struct] | None = None
    """The shape of a reply that the handler encodes itself."""
    work: Work = "light"
    scoped: bool = False
    """For a path with no `<loop>`: the handler shows no loop beyond `call.bearer.loops`.

    Without this promise, a token that is kept to some loops is refused.
    """

    @property
    def takes(self) -> Any:
        return self.handler.__annotations__["asked"]

    @property
    def gives(self) -> Any:
        return self.streams or self.handler.__annotations__["return"]
