"""A file from a newer format is refused by name, and never migrated by reading it."""

from contextlib import suppress

import msgspec

from evolve.errors import Refused


class Versioned(msgspec.Struct, rename="camel"):
    schema_version: int = 0


def refuse_newer(path: object, content: bytes, known: int) -> None:
    """A file that cannot be read at all is for the caller to report."""
    with suppress(ValueError, RecursionError):
        if (version := msgspec.json.decode(content, type=Versioned).schema_version) > known:
            message = f"`{path}` has schemaVersion {version}, and this loopyd reads {known}"
            raise Refused("newer-schema", message, hint="upgrade loopyd")
