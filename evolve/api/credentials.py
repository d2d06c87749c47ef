"""Finds the token in a request, and who it belongs to."""

import re
from typing import Any

from flask import Request, Response
from werkzeug.sansio.http import parse_cookie

from evolve.api.replies import Unauthenticated
from evolve.service.home import Home
from evolve.service.settings.tokens import Bearer, authenticate, was_revoked

COOKIE = "loopy_token"
"""For programs only. We never set it, because a browser sends a cookie to every port of a host."""


def token_in(environ: dict[str, Any]) -> str:
    """A header decides alone: a wrong one never falls back on a cookie's role."""
    scheme, _, credentials = environ.get("HTTP_AUTHORIZATION", "").partition(" ")
    token = credentials if scheme.lower() == "bearer" else environ.get("HTTP_X_LOOPY_TOKEN")
    return parse_cookie(environ.get("HTTP_COOKIE")).get(COOKIE, "") if token is None else str(token).strip()


def bearer_of(home: Home, token: str) -> Bearer:
    if bearer := authenticate(home, token):
        return bearer
    if was_revoked(home, token):
        hint = "ask the owner for a new one; for the owner's own, `loopyd ui` prints a new link"
        raise Unauthenticated("revoked", "this token was revoked", hint=hint)
    hint = "send `Authorization: Bearer <token>`, or open the link that `loopyd ui` prints"
    raise Unauthenticated("unauthenticated", "the token is missing or wrong", hint=hint)


def expire_cookies(request: Request, response: Response) -> Response:
    """A browser that once signed in by cookie is still handing its token to other ports."""
    held = (name for name in request.cookies if re.fullmatch(rf"{COOKIE}_[0-9]+", name))
    for name in sorted({COOKIE, f"{COOKIE}_{request.environ['SERVER_PORT']}", *held}):
        response.delete_cookie(name, path="/api/", httponly=True, samesite="Strict")
    return response
