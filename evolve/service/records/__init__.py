"""What the use cases return: the JSON of `--json` and of the API alike."""

from msgspec import Struct


class Record(Struct, frozen=True, omit_defaults=True, rename="camel"):
    """A field with a default is left out while it has that value."""
