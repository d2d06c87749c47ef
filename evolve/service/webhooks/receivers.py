"""Adds, lists and removes webhooks. No message here quotes what was given, which may be the secret URL."""

import base64
import re
import secrets
from urllib.parse import urlsplit

from evolve.errors import BadInput, NotFound, Refused
from evolve.lifecycle import events as ev
from evolve.lifecycle.values import Caller, reason_given
from evolve.service.home import Home
from evolve.service.protocol.session import writing
from evolve.service.records import Record
from evolve.service.webhooks.messages import news_after
from evolve.store.log import matching
from evolve.store.stream import Stream
from evolve.store.webhooks import Secrets, WebhookFiles, WebhookRow, webhooks

NAME = r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}"
KEY_BYTES = 32
MAX_URL = 4096
MAX_WEBHOOKS = 50
NO_SECRETS = "its URL and key are not here, as after restoring a backup: add it again"


class Added(Record, frozen=True):
    name: str
    secret: str
    """The signing key, in the form that Standard Webhooks libraries take."""
    notices: tuple[str, ...]


class Webhook(Record, frozen=True, kw_only=True):
    name: str
    added_at: int
    added_by: str
    waiting: int
    """How many events the receiver has yet to hear of."""
    delivered_at: int | None = None
    failures: int
    failing_since: int | None = None
    error: str | None = None


def add(home: Home, caller: Caller, name: str, url: str, reason: str | None) -> Added:
    """It is told of what happens from now on."""
    _require_name(name)
    _require_url(url)
    fact = ev.WebhookAdded(reason_given(reason), name)
    if url in fact.reason:
        raise BadInput("secret-reason", "the reason holds the URL, and reasons are kept for ever")
    key = f"whsec_{base64.b64encode(secrets.token_bytes(KEY_BYTES)).decode()}"
    files = WebhookFiles(home.root)
    with writing(home, caller) as session:
        working = [row for row in webhooks(session.stream) if files.secrets(row)]
        if any(row.name == name for row in working):
            hint = f"remove it first with `loopyd webhook remove {name}`"
            raise Refused("webhook-exists", f"a webhook `{name}` already exists", hint=hint)
        if len(working) >= MAX_WEBHOOKS:
            raise Refused("too-many-webhooks", f"there are {MAX_WEBHOOKS} webhooks", hint="remove one first")
        files.keep_only(working)
        files.save_secrets(session.stream.head()[0] + 1, Secrets(url, key))
        session.append(None, ev.NewEvent(fact))
    exposed = urlsplit(url).scheme == "http" and not is_local(url)
    return Added(name, key, ("the URL is not https, so the network can read it",) if exposed else ())


def remove(home: Home, caller: Caller, name: str, reason: str | None) -> None:
    _require_name(name)
    fact = ev.WebhookRemoved(reason_given(reason), name)
    with writing(home, caller) as session:
        rows = webhooks(session.stream)
        if all(row.name != name for row in rows):
            hint = "see `loopyd webhook list`"
            raise NotFound("unknown-webhook", f"no webhook is called `{name}`", hint=hint)
        # The secret goes first, so that no crash leaves it behind unlisted.
        WebhookFiles(home.root).keep_only([row for row in rows if row.name != name])
        session.append(None, ev.NewEvent(fact))


def listing(home: Home) -> list[Webhook]:
    with home.database.reading() as stream:
        return [_described(WebhookFiles(home.root), stream, row) for row in webhooks(stream)]


def is_local(url: str) -> bool:
    return bool(re.fullmatch(r"localhost|127(\.\d+){3}|::1", urlsplit(url).hostname or ""))


def _described(files: WebhookFiles, stream: Stream, row: WebhookRow) -> Webhook:
    progress, works = files.progress(stream, row), files.secrets(row) is not None
    return Webhook(
        name=row.name,
        added_at=row.added_ms,
        added_by=row.added_by,
        waiting=sum(1 for _ in matching(stream, news_after(progress.seq))) if works else 0,
        delivered_at=progress.delivered_at,
        failures=progress.failures,
        failing_since=progress.failing_since,
        error=progress.error if works else NO_SECRETS,
    )


def _require_name(name: str) -> None:
    if not re.fullmatch(NAME, name):
        hint = "give the name first, then the URL"
        raise BadInput("bad-webhook-name", f"a webhook's name must match {NAME}", hint=hint)


def _require_url(url: str) -> None:
    try:
        parts = urlsplit(url)
        sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        sound = False
    if not (sound and len(url) <= MAX_URL and url.isprintable() and " " not in url):
        hint = (
            f"give one such as https://example.com/hook, of at most {MAX_URL:,} characters and with no spaces"
        )
        raise BadInput("bad-webhook-url", "that is not an http or https URL", hint=hint)
