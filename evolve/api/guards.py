"""What a request must pass before a route sees it."""

from codecs import BOM_UTF8
from typing import Literal, TypeVar, get_args, get_origin

import msgspec
from flask import Request

from evolve.api.daemon import HOST
from evolve.api.replies import JSON, NotJson, TooLarge
from evolve.api.shapes import Body, Query
from evolve.errors import BadInput, Forbidden

MAX_REQUEST_BYTES = 65_536
MAX_QUOTED = 300

Asked = TypeVar("Asked", bound=Body | Query)


def require_own_host(request: Request) -> None:
    """Another name for this address is DNS rebinding."""
    host, port = request.environ.get("HTTP_HOST", "").lower(), request.environ["SERVER_PORT"]
    if (host if ":" in host else f"{host}:80") not in (f"{HOST}:{port}", f"localhost:{port}"):
        raise Forbidden("host", "the Host header names another server", hint=f"use http://{HOST}:{port}")


def require_own_origin(request: Request) -> None:
    """Another origin is someone else's page."""
    own = f"http://{request.environ.get('HTTP_HOST', '').lower()}"
    if request.environ.get("HTTP_ORIGIN", own) != own:
        raise _foreign()


def require_own_page(request: Request) -> None:
    """Another local port is the same site: its page's images and scripts bring any cookie, and no Origin."""
    if request.environ.get("HTTP_SEC_FETCH_SITE") in ("same-site", "cross-site"):
        raise _foreign()


def read_input(request: Request, shape: type[Asked]) -> Asked:
    if (request.content_length or 0) > MAX_REQUEST_BYTES:
        raise too_large()
    try:
        if issubclass(shape, Query):
            return msgspec.convert(
                request.args.to_dict() if request.query_string else {}, shape, strict=False
            )
        if request.mimetype != JSON:
            raise NotJson("not-json", f"the body must be {JSON}", hint=f"send `Content-Type: {JSON}`")
        if request.query_string:
            raise BadInput("bad-request", "a POST takes no query", hint="put every field in the body")
        return msgspec.json.decode(request.get_data().removeprefix(BOM_UTF8), type=shape)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        part = "query" if issubclass(shape, Query) else "body"
        fields = ", ".join(map(_described, msgspec.structs.fields(shape))) or "no fields"
        message = f"bad {part}: {str(error)[:MAX_QUOTED]}"
        raise BadInput("bad-request", message, hint=f"this route takes {fields}") from None


def too_large() -> TooLarge:
    return TooLarge(
        "too-large",
        f"the request is larger than {MAX_REQUEST_BYTES:,} bytes",
        hint="propose a larger spec with `loopyd evolve propose <loop> <file>`",
    )


def _described(field: msgspec.structs.FieldInfo) -> str:
    kinds = (field.type, *get_args(field.type))
    choices = " or ".join(
        choice for kind in kinds if get_origin(kind) is Literal for choice in get_args(kind)
    )
    return f"`{field.encode_name}` ({choices})" if choices else f"`{field.encode_name}`"


def _foreign() -> Forbidden:
    return Forbidden("origin", "requests from another origin are refused")
