"""Finds the token in a request, and keeps it in a browser's cookies."""

from functools import partial

from flask import Request, Response, after_this_request

from evolve.api.replies import Unauthenticated
from evolve.service.home import Home
from evolve.service.settings.tokens import Bearer, authenticate

COOKIE = "loopy_token"
COOKIE_PATH = "/api/"
"""Cookies ignore ports. A narrow path keeps the token out of most requests to other local servers."""


def bearer_of(home: Home, request: Request) -> Bearer:
    """A header decides alone: a wrong one never falls back on a cookie's role."""
    scheme, _, credentials = request.environ.get("HTTP_AUTHORIZATION", "").partition(" ")
    token = credentials if scheme.lower() == "bearer" else request.environ.get("HTTP_X_LOOPY_TOKEN")
    bearer = _from_cookies(home, request) if token is None else authenticate(home, token.strip())
    if bearer is None:
        raise wrong_token()
    return bearer


def wrong_token() -> Unauthenticated:
    return Unauthenticated(
        "unauthenticated",
        "the token is missing or wrong",
        hint="send `Authorization: Bearer <token>`, or open the link that `loopyd ui` prints",
    )


def remember(response: Response, token: str, name: str = COOKIE) -> Response:
    response.set_cookie(name, token, path=COOKIE_PATH, httponly=True, samesite="Strict")
    return response


def forget(request: Request, response: Response) -> Response:
    for name in (COOKIE, _own_cookie(request)):
        response.delete_cookie(name, path=COOKIE_PATH, httponly=True, samesite="Strict")
    return response


def _from_cookies(home: Home, request: Request) -> Bearer | None:
    """A sign-in on another port overwrites the shared cookie, so each port keeps a copy of its own."""
    own = _own_cookie(request)
    for token in (*request.cookies.getlist(COOKIE)[:1], *request.cookies.getlist(own)[:1]):
        if bearer := authenticate(home, token):
            if request.method == "GET" and request.cookies.get(own) != token:
                after_this_request(partial(remember, token=token, name=own))
            return bearer
    return None


def _own_cookie(request: Request) -> str:
    return f"{COOKIE}_{request.environ['SERVER_PORT']}"
