"""The list of a loop's candidates, which the page and agents poll.

Checking a candidate's files and encoding its record is most of the work, so its JSON is cached for as long as
its events, its files and the loop stand as they did.
"""

from collections.abc import Iterator
from contextlib import ExitStack
from hashlib import sha256
from itertools import islice
from tempfile import SpooledTemporaryFile
from typing import IO, Annotated, Any

import msgspec
from flask import Request, Response
from werkzeug.wsgi import wrap_file

from evolve.api.replies import JSON, encoded
from evolve.api.shapes import Count, Query
from evolve.lifecycle.values import Status
from evolve.service.home import Home
from evolve.service.queries import listings
from evolve.service.queries.listings import Page, Version
from evolve.service.records import Record
from evolve.service.records.briefs import Brief, brief
from evolve.service.records.candidates import CandidateRecord

MOST_BYTES = 4 << 20
"""Of cached JSON, and of a reply that is built in memory."""
ROWS_AT_ONCE = 32

Key = tuple[str, str, bool]
"""A loop, a candidate, and whether the row is lean."""

_ROW_SCHEMAS = [{"$ref": f"#/components/schemas/{shape.__name__}"} for shape in (CandidateRecord, Brief)]
"""For the OpenAPI document: msgspec has no union of structs without a tag."""


class CandidatesQuery(Query, frozen=True):
    status: Status | None = None
    before: Count | None = None
    limit: Count | None = None
    lean: bool = False


class Candidates(Record, frozen=True):
    candidates: list[Annotated[Any, msgspec.Meta(extra_json_schema={"anyOf": _ROW_SCHEMAS})]]
    next: int | None = None


class Row(msgspec.Struct, frozen=True):
    version: Version
    json: bytes
    digest: bytes


class Listing:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._cache: dict[Key, Row] = {}
        self._cached_bytes = 0

    def reply(self, request: Request, loop_id: str, asked: CandidatesQuery) -> Response:
        """The ETag is a hash of the content, so it changes exactly when that does."""
        with ExitStack() as cleanup:  # Closes the body, unless waitress takes it over.
            body = cleanup.enter_context(SpooledTemporaryFile(MOST_BYTES))
            wanted = listings.page(
                self._home, loop_id, limit=asked.limit, status=asked.status, before=asked.before
            )
            with wanted as page:
                etag = _write(body, self._rows(page, asked.lean), page.next)
            if request.if_none_match.contains(etag):
                response = Response(status=304)
            else:
                size = body.tell()
                body.seek(0)
                # Given the file, waitress sends from it with no copy of its own, and then closes it.
                response = Response(
                    wrap_file(request.environ, body), content_type=JSON, direct_passthrough=True
                )
                response.content_length = size
                cleanup.pop_all()
        response.set_etag(etag)
        return response

    def _rows(self, page: Page, lean: bool) -> Iterator[Row]:
        for candidate_id, version in zip(page.ids, page.versions(), strict=True):
            key = (page.loop.id, candidate_id, lean)
            row = self._cache.get(key)
            if row is None or row.version != version:
                record = page.record(candidate_id)
                json = msgspec.json.encode(brief(record) if lean else record)
                row = Row(version, json, sha256(json).digest())
                if version and not record.damaged:  # Damage can pass with no change to a file, as EIO does.
                    self._remember(key, row)
            yield row

    def _remember(self, key: Key, row: Row) -> None:
        if self._cached_bytes > MOST_BYTES:
            self._cache, self._cached_bytes = {}, 0
        self._cache[key] = row
        self._cached_bytes += len(row.json)


def _write(body: IO[bytes], rows: Iterator[Row], next_page: int | None) -> str:
    """Some rows at a time, so that memory stays flat however many there are. Returns the ETag."""
    opening, closing = encoded(Candidates([], next_page)).split(b"[]")
    etag, comma = sha256(closing), b""
    body.write(opening + b"[")
    while batch := list(islice(rows, ROWS_AT_ONCE)):
        body.write(comma + b",".join([row.json for row in batch]))
        etag.update(b"".join([row.digest for row in batch]))
        comma = b","
    body.write(b"]" + closing)
    return etag.hexdigest()
