"""One signed POST. What goes wrong is told in our own words, since the client's may quote the URL."""

import logging
import os
import socket
import ssl
from collections.abc import Iterator
from datetime import UTC, datetime
from urllib.parse import unquote
from urllib.request import getproxies, proxy_bypass

import urllib3
from standardwebhooks import Webhook
from urllib3.util import Url, make_headers, parse_url

from evolve import __version__
from evolve.service.webhooks.receivers import is_local
from evolve.service.webhooks.replies import FinalReply
from evolve.store.webhooks import Secrets

TIMEOUT_SECONDS = 15

logging.getLogger("urllib3").setLevel(logging.CRITICAL)  # Below that, it logs URLs.


def post(secrets: Secrets, message_id: str, body: bytes) -> tuple[str | None, int]:
    """Why the receiver did not take it, or None; and how many seconds it asks us to wait."""
    try:
        reply = _exchange(secrets, message_id, body)
    except Exception as error:
        return next(filter(None, map(_in_words, _causes(error))), f"not sent ({type(error).__name__})"), 0
    if 200 <= reply.status < 300:
        return None, 0
    pause = reply.headers.get("Retry-After", "")
    remark = ", and redirects are not followed" if 300 <= reply.status < 400 else ""
    return f"it answered {reply.status}{remark}", int(pause[:9]) if pause.isdecimal() else 0


def _exchange(secrets: Secrets, message_id: str, body: bytes) -> urllib3.BaseHTTPResponse:
    url, sent = parse_url(secrets.url), datetime.now(UTC)
    headers = make_headers(user_agent=f"loopyd/{__version__}", basic_auth=_login(url)) | {
        "Content-Type": "application/json",
        "webhook-id": message_id,
        "webhook-timestamp": str(int(sent.timestamp())),
        "webhook-signature": Webhook(secrets.key).sign(message_id, sent, body),
    }
    address = url._replace(auth=None).url
    with _client_for(url) as client:
        pool = client.connection_from_url(address)
        pool.ConnectionCls = type("Connection", (pool.ConnectionCls,), {"response_class": FinalReply})
        reply = client.request(
            "POST",
            address,
            body=body,
            headers=headers,
            timeout=TIMEOUT_SECONDS,
            retries=False,
            redirect=False,
            preload_content=False,  # Its body is never read, however long it is.
        )
        reply.close()
        return reply


def _client_for(url: Url) -> urllib3.PoolManager:
    proxies = getproxies()
    proxy = proxies.get(url.scheme or "") or proxies.get("all")
    if not proxy or is_local(url.url) or proxy_bypass(url.netloc or ""):  # A proxy's loopback is not ours.
        return urllib3.PoolManager()
    proxy = proxy if "://" in proxy else f"http://{proxy}"
    return urllib3.ProxyManager(proxy, proxy_headers=make_headers(proxy_basic_auth=_login(parse_url(proxy))))


def _login(url: Url) -> str | None:
    return url.auth and unquote(url.auth if ":" in url.auth else f"{url.auth}:", "latin-1")


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__


def _in_words(error: BaseException) -> str | None:
    match error:
        case TimeoutError():
            return f"no answer within {TIMEOUT_SECONDS} s"
        case ssl.SSLCertVerificationError():
            return "its certificate is not trusted"
        case ssl.SSLError():
            return "the TLS handshake failed"
        case socket.gaierror():
            return "its host name was not found"
        case OSError(errno=int(number)):
            return os.strerror(number).lower()
        case urllib3.exceptions.ProtocolError():
            return "it hung up, or did not answer in HTTP"
    return None
