"""Turns records and errors into JSON replies."""

import logging
import sqlite3

import msgspec
from flask import Response, request
from werkzeug.exceptions import HTTPException, MethodNotAllowed

from evolve.api.shapes import ErrorReply
from evolve.errors import BadInput, Forbidden, LoopydError, NotFound, Refused, Unavailable, trouble
from evolve.service.limits import TooMany
from evolve.wording import as_unicode

JSON = "application/json"
API_VERSION = "1"
OPENING = b'{"apiVersion":"%b",' % API_VERSION.encode()
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
    " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
    " require-trusted-types-for 'script'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}
"""On every reply, unless it sets its own."""


class Unauthenticated(LoopydError):
    """No token, or a wrong one."""


class TooLarge(LoopydError):
    """The body is past the ceiling."""


class NotJson(LoopydError):
    """A POST of another content type."""


STATUS_OF: dict[type, int] = {
    BadInput: 400,
    Unauthenticated: 401,
    Forbidden: 403,
    NotFound: 404,
    Refused: 409,
    TooLarge: 413,
    NotJson: 415,
    TooMany: 429,
    Unavailable: 503,
}


def encoded(record: msgspec.Struct) -> bytes:
    return OPENING + msgspec.json.encode(record)[1:]


def reply(record: msgspec.Struct, status: int = 200) -> Response:
    return Response(encoded(record), status, content_type=JSON)


def failure_of(error: LoopydError) -> ErrorReply:
    details = tuple(map(as_unicode, error.details))
    return ErrorReply(as_unicode(error.message), error.code, as_unicode(error.hint), details)


def error_reply(error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return _routing_reply(error)
    if isinstance(error, OSError | sqlite3.Error):
        error = trouble(error)
    if not isinstance(error, LoopydError):
        # The rule and not the URL, which may hold a token.
        logging.getLogger("loopyd").error("%s %s failed", request.method, request.url_rule, exc_info=error)
        error = LoopydError("internal", "loopyd failed unexpectedly", hint="the server's log has the cause")
    status = next((STATUS_OF[kind] for kind in type(error).__mro__ if kind in STATUS_OF), 500)
    response = reply(failure_of(error), status)
    if isinstance(error, Unauthenticated):
        response.headers["WWW-Authenticate"] = "Bearer"
    if isinstance(error, TooMany):
        response.headers["Retry-After"] = str(error.retry_after)
    return response


def protocol_failure(name: str) -> ErrorReply:
    """For what HTTP itself refuses, from the name of its status."""
    return ErrorReply(name.lower(), name.lower().replace(" ", "-"), "see /api/v1/openapi.json", ())


def _routing_reply(error: HTTPException) -> Response:
    response = reply(protocol_failure(error.name), error.code or 500)
    if isinstance(error, MethodNotAllowed):
        response.headers["Allow"] = ", ".join(sorted(error.valid_methods or ()))
    return response
