"""The list of a loop's candidates, which the page and agents poll.

Checking a candidate's files and encoding its record is most of the work, so its JSON is kept for as long as
its events, its files and the loop stand as they did.
"""

import os
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from hashlib import sha256
from tempfile import SpooledTemporaryFile
from typing import IO, Annotated, Any

import msgspec
from flask import Request, Response

from evolve.api.replies import API_VERSION, JSON
from evolve.api.shapes import Count, Query
from evolve.lifecycle.values import Status
from evolve.service.home import Home
from evolve.service.queries import listings
from evolve.service.queries.listings import Page, brief
from evolve.service.records import Record
from evolve.service.records.candidates import Brief, CandidateRecord

MOST_BYTES = 4 << 20
"""Of kept JSON, and of a reply that is built in memory."""
SETTLED_NS = 20_000_000
"""A file's clock moves in ticks, so two writes that follow closely can leave the same times."""

Stamp = tuple[int, int, int] | None

_ROWS = [{"$ref": f"#/components/schemas/{shape.__name__}"} for shape in (CandidateRecord, Brief)]
"""For the OpenAPI document: msgspec has no union of structs without a tag."""


class CandidatesQuery(Query, frozen=True):
    status: Status | None = None
    before: Count | None = None
    limit: Count | None = None
    lean: bool = False


class Candidates(Record, frozen=True):
    candidates: list[Annotated[Any, msgspec.Meta(extra_json_schema={"anyOf": _ROWS})]]
    next: int | None = None


class Entry(msgspec.Struct, frozen=True):
    version: object
    json: bytes
    digest: bytes


class Listing:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._kept: dict[tuple[str, bool], Entry] = {}
        self._size = 0

    def reply(self, request: Request, loop_id: str, asked: CandidatesQuery) -> Response:
        """The ETag is a hash of the content, so it changes exactly when that does."""
        with ExitStack() as unless_sent:
            body = unless_sent.enter_context(SpooledTemporaryFile(MOST_BYTES))
            wanted = listings.page(
                self._home, loop_id, limit=asked.limit, status=asked.status, before=asked.before
            )
            with wanted as page:
                etag = _write(body, self._entries(page, asked.lean), page.next)
            size = body.tell()
            body.seek(0)
            if request.if_none_match.contains(etag):
                response = Response(status=304)
            elif size <= MOST_BYTES:
                response = Response(body.read(), content_type=JSON)
            else:
                response = Response(iter(partial(body.read, MOST_BYTES // 8), b""), content_type=JSON)
                response.call_on_close(unless_sent.pop_all().close)
        response.set_etag(etag)
        return response

    def _entries(self, page: Page, lean: bool) -> Iterator[Entry]:
        settled = time.time_ns() - SETTLED_NS
        for name, version in zip(page.ids, page.versions(), strict=True):
            files = page.files_of(name)
            stamps = [*map(_stamp, files)]
            entry = self._kept.get((files[0], lean))
            if entry is None or entry.version != (version, stamps):
                record = page.record(name)
                json = msgspec.json.encode(brief(record) if lean else record)
                entry = Entry((version, stamps), json, sha256(json).digest())
                if not record.damaged and all(stamp is None or stamp[0] < settled for stamp in stamps):
                    self._keep((files[0], lean), entry)
            yield entry

    def _keep(self, key: tuple[str, bool], entry: Entry) -> None:
        if self._size > MOST_BYTES:
            self._kept, self._size = {}, 0
        self._kept[key] = entry
        self._size += len(entry.json)


def _write(body: IO[bytes], entries: Iterable[Entry], next_page: int | None) -> str:
    """One record at a time, so that memory stays flat however many there are. Returns the ETag."""
    etag = sha256(str(next_page).encode())
    body.write(b'{"apiVersion":"%b","candidates":[' % API_VERSION.encode())
    for index, entry in enumerate(entries):
        body.write(b"," + entry.json if index else entry.json)
        etag.update(entry.digest)
    body.write(b'],"next":%d}' % next_page if next_page else b"]}")
    return etag.hexdigest()


def _stamp(path: str) -> Stamp:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_ctime_ns, status.st_ino, status.st_size
