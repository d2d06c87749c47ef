"""Loopy's JSON files. They are edited as plain mappings, so that fields we don't know survive."""

import codecs
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from evolve.disk import read_file, replace_file
from evolve.errors import Refused
from evolve.versions import refuse_newer

SCHEMA_VERSION = 1
MAX_BYTES = 64 << 20

T = TypeVar("T")


def decode(path: Path, content: bytes, shape: type[T]) -> T:
    content = content.removeprefix(codecs.BOM_UTF8)
    refuse_newer(path, content, SCHEMA_VERSION)
    try:
        return msgspec.json.decode(content, type=shape)
    except (ValueError, RecursionError) as error:
        raise Refused(
            "bad-host-file", f"`{path}` cannot be read: {error}", hint="mend it, or put it back from a backup"
        ) from None


def load(path: Path, shape: type[T]) -> T | None:
    content = read_file(path, MAX_BYTES)
    return None if content is None else decode(path, content, shape)


def load_for_edit(path: Path) -> dict[str, Any]:
    return load(path, dict[str, Any]) or {"schemaVersion": SCHEMA_VERSION}


def save(path: Path, document: dict[str, Any]) -> None:
    replace_file(path, msgspec.json.format(msgspec.json.encode(document), indent=2) + b"\n")
