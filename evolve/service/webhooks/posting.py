"""One signed POST. What goes wrong is told in our own words, since the client's may quote the URL."""

import asyncio
import logging
import os
import socket
import ssl
from collections.abc import Iterator
from datetime import UTC, datetime

import httpx2
from standardwebhooks import Webhook

from evolve import __version__
from evolve.service.webhooks.receivers import is_local
from evolve.store.webhooks import Secrets

TIMEOUT_SECONDS = 15

logging.getLogger("httpx2").disabled = True  # It logs every URL.


def post(secrets: Secrets, message_id: str, body: bytes) -> tuple[str | None, int]:
    """Why the receiver did not take it, or None; and how many seconds it asks us to wait."""
    try:
        # The client's own timeouts start afresh with each byte, so a receiver could hold it for ever.
        reply = asyncio.run(asyncio.wait_for(_exchange(secrets, message_id, body), TIMEOUT_SECONDS))
    except TimeoutError:
        return f"no answer within {TIMEOUT_SECONDS} s", 0
    except Exception as error:
        return next(filter(None, map(_in_words, _causes(error))), f"not sent ({type(error).__name__})"), 0
    if reply.is_success:
        return None, 0
    pause = reply.headers.get("Retry-After", "")
    remark = ", and redirects are not followed" if 300 <= reply.status_code < 400 else ""
    return f"it answered {reply.status_code}{remark}", int(pause[:9]) if pause.isdecimal() else 0


async def _exchange(secrets: Secrets, message_id: str, body: bytes) -> httpx2.Response:
    sent = datetime.now(UTC)
    headers = {
        "Content-Type": "application/json",
        "User-Agent": f"loopyd/{__version__}",
        "webhook-id": message_id,
        "webhook-timestamp": str(int(sent.timestamp())),
        "webhook-signature": Webhook(secrets.key).sign(message_id, sent, body),
    }
    # The environment may name a proxy, whose loopback is not ours.
    client = httpx2.AsyncClient(follow_redirects=False, timeout=None, trust_env=not is_local(secrets.url))
    async with client, client.stream("POST", secrets.url, content=body, headers=headers) as reply:
        return reply  # Its body is never read, however long it is.


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = (
            error.exceptions[0] if isinstance(error, ExceptionGroup) else error.__cause__ or error.__context__
        )


def _in_words(error: BaseException) -> str | None:
    match error:
        case ssl.SSLCertVerificationError():
            return "its certificate is not trusted"
        case ssl.SSLError():
            return "the TLS handshake failed"
        case socket.gaierror():
            return "its host name was not found"
        case OSError(errno=int(number)):
            return os.strerror(number).lower()
        case httpx2.RemoteProtocolError():
            return "it hung up, or did not answer in HTTP"
    return None
