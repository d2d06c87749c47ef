"""The list of candidates: streamed page by page, so that memory stays flat however many there are."""

from collections.abc import Iterator
from itertools import chain, count, islice
from threading import Lock

import msgspec
from flask import Request, Response

from evolve.api.replies import JSON, OPENING
from evolve.api.shapes import CandidatesQuery
from evolve.service.home import Home
from evolve.service.queries import reviews

PAGE = 50
CACHED_RECORDS = 500
"""A longer list is streamed, and never held."""
CACHE_BYTES = 8 << 20
CACHE_ENTRIES = 64

Key = tuple[str, CandidatesQuery]


class Page(msgspec.Struct, frozen=True):
    text: bytes
    """Its share of the reply."""
    is_last: bool
    damaged: bool


class Listing:
    """Keeps the latest short replies, each for as long as its loop's version stands."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._kept: dict[Key, tuple[str, bytes]] = {}
        self._lock = Lock()

    def reply(self, request: Request, loop_id: str, asked: CandidatesQuery) -> Response:
        version = reviews.version(self._home, loop_id)
        if request.if_none_match.contains(version):
            response = Response(status=304)
        else:
            response = Response(self._body(loop_id, asked, version), content_type=JSON)
        response.set_etag(version)
        return response

    def _body(self, loop_id: str, asked: CandidatesQuery, version: str) -> bytes | Iterator[bytes]:
        kept_at, body = self._kept.get((loop_id, asked), (None, b""))
        if kept_at == version:
            return body
        pages = self._pages(loop_id, asked)
        first = list(islice(pages, CACHED_RECORDS // PAGE))
        if not first[-1].is_last:
            return (page.text for page in chain(first, pages))
        body = b"".join(page.text for page in first)
        # Mending a file changes no version, and a version that moved meanwhile does not describe these pages.
        if not any(page.damaged for page in first) and reviews.version(self._home, loop_id) == version:
            self._keep((loop_id, asked), version, body)
        return body

    def _pages(self, loop_id: str, asked: CandidatesQuery) -> Iterator[Page]:
        before, lead = asked.before, OPENING + b'"candidates":['
        for sent in count(0, PAGE):
            size = PAGE if asked.limit is None else min(PAGE, asked.limit - sent)
            found = reviews.candidates(
                self._home, loop_id, limit=size + 1, status=asked.status, before=before
            )
            records = found[:size]
            before = records[-1].seq if len(found) > size else None
            is_last = before is None or sent + size == asked.limit
            # A later page can be empty, if what was to be on it changed its status meanwhile.
            text = lead + msgspec.json.encode(records)[1:-1] if records or not sent else b""
            if is_last:
                text += b'],"next":%d}' % before if before else b"]}"
            yield Page(text, is_last, any(record.damaged for record in records))
            if is_last:
                return
            lead = b","

    def _keep(self, key: Key, version: str, body: bytes) -> None:
        with self._lock:
            kept = self._kept
            kept.pop(key, None)
            kept[key] = version, body
            while len(kept) > CACHE_ENTRIES or sum(len(each) for _, each in kept.values()) > CACHE_BYTES:
                del kept[next(iter(kept))]
