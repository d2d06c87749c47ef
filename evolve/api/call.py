"""One request, as a route's handler sees it."""

from flask import Request
from msgspec import Struct, structs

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
        has_left = self.request.environ.get("waitress.client_disconnected", lambda: False)
        return structs.replace(self.bearer.caller(actor), has_left=has_left)
