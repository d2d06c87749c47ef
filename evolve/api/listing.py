"""The list of candidates: streamed page by page, so that memory stays flat however many there are."""

from collections.abc import Iterator
from threading import Lock

import msgspec
from flask import Request, Response

from evolve.api.replies import JSON, OPENING
from evolve.api.shapes import CandidatesQuery
from evolve.service import reviews
from evolve.service.home import Home

PAGE = 250
CACHE_BYTES = 8 << 20
CACHE_ENTRIES = 64


class Page(msgspec.Struct, frozen=True):
    records: bytes
    """Encoded, with commas between."""
    next: int | None
    damaged: bool


class Listing:
    """Keeps the latest first pages encoded, each for as long as its loop's version stands."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._first_pages: dict[tuple[str, CandidatesQuery], tuple[str, Page]] = {}
        self._lock = Lock()

    def reply(self, request: Request, loop_id: str, asked: CandidatesQuery) -> Response:
        version = reviews.version(self._home, loop_id)
        if request.if_none_match.contains(version):
            response = Response(status=304)
        else:
            first = self._first_page(loop_id, asked, version)
            chunks = self._chunks(loop_id, asked, first)
            response = Response(
                chunks if _goes_on(first, asked, PAGE) else b"".join(chunks), content_type=JSON
            )
        response.set_etag(version)
        return response

    def _chunks(self, loop_id: str, asked: CandidatesQuery, page: Page) -> Iterator[bytes]:
        yield OPENING + b'"candidates":['
        yield page.records
        sent = PAGE
        while _goes_on(page, asked, sent):
            page = self._read(loop_id, asked, page.next, sent)
            yield b"," + page.records if page.records else b""
            sent += PAGE
        yield b'],"next":%d}' % page.next if page.next else b"]}"

    def _first_page(self, loop_id: str, asked: CandidatesQuery, version: str) -> Page:
        kept = self._first_pages.get((loop_id, asked))
        if kept and kept[0] == version:
            return kept[1]
        page = self._read(loop_id, asked, asked.before, 0)
        # Mending a file changes no version, and a version that moved meanwhile does not describe this page.
        if not page.damaged and reviews.version(self._home, loop_id) == version:
            self._keep((loop_id, asked), version, page)
        return page

    def _keep(self, key: tuple[str, CandidatesQuery], version: str, page: Page) -> None:
        with self._lock:
            pages = self._first_pages
            pages.pop(key, None)
            pages[key] = version, page
            while (
                len(pages) > CACHE_ENTRIES
                or sum(len(kept.records) for _, kept in pages.values()) > CACHE_BYTES
            ):
                del pages[next(iter(pages))]

    def _read(self, loop_id: str, asked: CandidatesQuery, before: int | None, sent: int) -> Page:
        size = PAGE if asked.limit is None else min(PAGE, asked.limit - sent)
        found = reviews.candidates(self._home, loop_id, limit=size + 1, status=asked.status, before=before)
        records = found[:size]
        return Page(
            msgspec.json.encode(records)[1:-1],
            next=records[-1].seq if len(found) > size else None,
            damaged=any(record.damaged for record in records),
        )


def _goes_on(page: Page, asked: CandidatesQuery, sent: int) -> bool:
    return page.next is not None and (asked.limit is None or sent < asked.limit)
