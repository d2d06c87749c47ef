"""Loopy's JSON files. They are edited as plain mappings, so that fields we don't know survive."""

import codecs
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from evolve.disk import read_file
from evolve.errors import Refused
from evolve.versions import refuse_newer

SCHEMA_VERSION = 1
MAX_BYTES = 64 << 20
UNREADABLE = "bad-host-file"

T = TypeVar("T")


def decode(path: Path, content: bytes, shape: type[T]) -> T:
    content = content.removeprefix(codecs.BOM_UTF8)
    refuse_newer(path, content, SCHEMA_VERSION)
    try:
        return msgspec.json.decode(content, type=shape)
    except (ValueError, RecursionError) as error:
        if content.strip():
            why, hint = str(error), "mend it, or put it back from a backup"
        else:  # Loopy syncs nothing, so a power cut can leave this.
            why, hint = "it is empty", "put it back from a backup, or delete it and see `loopyd list`"
        raise Refused(UNREADABLE, f"`{path}` cannot be read: {why}", hint=hint) from None


def load(path: Path, shape: type[T]) -> T | None:
    content = read_file(path, MAX_BYTES)
    return None if content is None else decode(path, content, shape)


def for_edit(path: Path, content: bytes | None) -> dict[str, Any]:
    return {"schemaVersion": SCHEMA_VERSION} if content is None else decode(path, content, dict[str, Any])


def encode(document: dict[str, Any]) -> bytes:
    return msgspec.json.format(msgspec.json.encode(document), indent=2) + b"\n"
