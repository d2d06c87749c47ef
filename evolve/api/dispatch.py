"""Takes a request to its route's handler, within the token's loops and its allowances."""

from collections.abc import Callable
from functools import partial
from math import ceil

from flask import Request, Response

from evolve.api import rates
from evolve.api.call import Call
from evolve.api.credentials import bearer_of, token_in
from evolve.api.guards import read_input
from evolve.api.listing import Listing
from evolve.api.replies import reply
from evolve.api.routes.route import Route
from evolve.errors import Forbidden
from evolve.service.home import Home
from evolve.service.inspection import unknown_loop
from evolve.service.settings.tokens import Bearer, authenticate


class Dispatcher:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._listing = Listing(home)
        self._proposals = rates.Quota("proposals", rates.PROPOSALS_AN_HOUR)
        self._refusals = rates.Quota("refusals", rates.REFUSALS_AN_HOUR)

    def answer(self, route: Route, request: Request, bearer: Bearer, path: dict[str, str]) -> Response:
        self._home.require_not_stopping()  # It may have waited in a lane.
        _require_in_scope(route, bearer, path.get("loop"))
        asked = read_input(request, route.takes)
        token = token_in(request.environ)
        hung_up = request.environ.get("waitress.client_disconnected", lambda: False)
        call = Call(
            self._home,
            self._listing,
            request,
            bearer,
            has_left=partial(self._has_left, hung_up, token),
            before_refusal=partial(self._count_refusal, token),
            charge_proposal=partial(self._count_proposal, bearer.name) if bearer.name else None,
            **path,
        )
        result = route.handler(call, asked)
        return result if isinstance(result, Response) else reply(result, route.status)

    def _has_left(self, hung_up: Callable[[], bool], token: str) -> bool:
        """A request can wait for minutes, and revoking its token must end it too."""
        return hung_up() or authenticate(self._home, token) is None

    def _count_proposal(self, name: str, size: int) -> None:
        self._proposals.spend(name, ceil(max(size, 1) / rates.PROPOSAL_BYTES))

    def _count_refusal(self, token: str) -> None:
        """Only a request that is refused anyway meets this limit, so it blocks no rollback."""
        if name := bearer_of(self._home, token).name:  # It raises for a token that was revoked meanwhile.
            self._refusals.spend(name)


def _require_in_scope(route: Route, bearer: Bearer, loop_id: str | None) -> None:
    """Another loop answers as one that does not exist, so that its name cannot be guessed."""
    if loop_id is not None:
        if not bearer.sees(loop_id):
            raise unknown_loop(loop_id)
    elif bearer.loops is not None and not route.scoped:
        hint = "ask the owner for a token without --loop"
        raise Forbidden("scope", f"`{bearer.name}` is kept to some loops, and this covers all", hint=hint)
