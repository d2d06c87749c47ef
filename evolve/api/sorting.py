"""Says which lane a request belongs in, before it has a thread. It admits nobody: the application does."""

import sqlite3
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from werkzeug.exceptions import HTTPException
from werkzeug.routing import Map, Rule

from evolve.api.credentials import token_in
from evolve.api.routes.route import Route, Work
from evolve.errors import LoopydError
from evolve.service.home import Home
from evolve.service.settings.tokens import Bearer, authenticate

STRANGERS = ""
"""All who have no valid token share one turn."""


class Sorter:
    def __init__(self, home: Home, routes: Iterable[Route]) -> None:
        self._home = home
        rules = [Rule(route.path, methods=[route.method], endpoint=route.work) for route in routes]
        self._urls = Map(rules, merge_slashes=False).bind("")
        self._known: dict[str, Bearer] = {}
        """Bearers by token, so that sorting needs no query. A revoked one is refused when its turn comes."""

    def __call__(self, request: Any) -> tuple[Work, str]:
        work = self._work_of(request)
        token = token_in({f"HTTP_{name}": value for name, value in request.headers.items()})
        bearer = None if work == "decision" else self._known.get(token)
        with suppress(OSError, sqlite3.Error, LoopydError):  # The application meets it too, and answers.
            bearer = bearer or authenticate(self._home, token)
        if bearer is None:
            return "light", STRANGERS
        self._known[token] = bearer
        return "light" if work == "decision" and bearer.role != "approver" else work, bearer.token_hash

    def _work_of(self, request: Any) -> Work:
        try:
            work: Work = self._urls.match("/" + request.path.lstrip("/"), request.command)[0]
        except HTTPException:
            return "light"
        return work
