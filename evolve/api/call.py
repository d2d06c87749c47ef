"""One request, as a route's handler sees it."""

from flask import Request
from msgspec import Struct

from evolve.api.listing import Listing
from evolve.lifecycle.values import Caller
from evolve.service.home import Home
from evolve.service.settings.tokens import Bearer


class Call(Struct, frozen=True):
    home: Home
    listing: Listing
    request: Request
    bearer: Bearer
    loop: str = ""
    candidate: str = ""
    revision: str = ""
    """These three are the parameters that a path can have."""

    def caller(self, actor: str | None) -> Caller:
        return self.bearer.caller(actor)
