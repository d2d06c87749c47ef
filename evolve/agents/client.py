"""Calls the API. The token goes to the one address that was named, and nowhere else."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import httpx2
from mcp.server.mcpserver.exceptions import ToolError

from evolve.agents import replies
from evolve.agents.replies import Json
from evolve.errors import BadInput

DEFAULT_URL = "http://127.0.0.1:3210"
WAIT_SECONDS = 120
"""The first request for outcomes reads every journal."""


class Api:
    def __init__(self, environment: Mapping[str, str]) -> None:
        self._origin = _origin(environment.get("LOOPYD_URL", "").strip() or DEFAULT_URL)
        self._token = environment.get("LOOPYD_TOKEN", "").strip()
        if not re.fullmatch("[!-~]+", self._token):
            hint = "set it to what `loopyd token create <name> --role proposer` prints"
            raise BadInput("bad-token", "LOOPYD_TOKEN does not hold a token", hint=hint)
        # Without `trust_env`, no proxy variable or .netrc is read.
        self._http = httpx2.AsyncClient(trust_env=False, follow_redirects=False, timeout=WAIT_SECONDS)

    async def get(self, path: str, **query: Any) -> Json:
        return await self._send("GET", path, params=replies.present(query))

    async def post(self, path: str, **body: Any) -> Json:
        return await self._send("POST", path, json=replies.present(body))

    async def _send(self, method: str, path: str, **content: Any) -> Json:
        headers = {"Authorization": f"Bearer {self._token}"}
        try:
            response = await self._http.request(
                method, f"{self._origin}/api/v1{path}", headers=headers, **content
            )
        except httpx2.HTTPError as error:
            raise ToolError(
                f"no answer from {self._origin} ({type(error).__name__}); ask its owner to run `loopyd up`"
            ) from None
        reply = None
        with suppress(ValueError):
            reply = response.json()
        if response.is_redirect or not isinstance(reply, dict) or "apiVersion" not in reply:
            raise ToolError(
                f"{self._origin} answered {response.status_code}, and not as loopyd does; check LOOPYD_URL"
            )
        if response.is_error:
            raise ToolError(replies.failure(reply, response.headers.get("Retry-After")))
        return reply


def segment(name: str) -> str:
    """An id as part of a path. With `/`, `..`, `?` or `%` it could reach another route, one that decides."""
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]{0,127}", name):
        raise ToolError(f"{name[:140]!r} is not an id; use one that another tool gave")
    return name


def _origin(url: str) -> str:
    """The error does not repeat the address, which may be the link with the owner's token."""
    parts = re.fullmatch(
        r"(http://(?:127\.0\.0\.1|localhost)|https://[\w.-]+)(:\d{1,5})?(?:/api/v1)?/?", url, re.ASCII
    )
    if not parts or int((parts[2] or ":0")[1:]) > 65_535:
        hint = f"set it as {DEFAULT_URL}, with the port of `loopyd status`. Another host needs https"
        raise BadInput("bad-url", "LOOPYD_URL is not the address of a loopyd server", hint=hint)
    return parts[1] + (parts[2] or "")
