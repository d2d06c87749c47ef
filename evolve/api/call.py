"""One request, as a route's handler sees it."""

from collections.abc import Callable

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
    has_left: Callable[[], bool]
    before_refusal: Callable[[], None]
    charge_proposal: Callable[[int], None] | None
    """Counts a proposal of so many bytes against a named token's limit."""
    # The parameters that a path can have.
    loop: str = ""
    candidate: str = ""
    revision: str = ""

    def caller(self, actor: str | None) -> Caller:
        caller = self.bearer.caller(actor)
        return structs.replace(caller, has_left=self.has_left, before_refusal=self.before_refusal)
