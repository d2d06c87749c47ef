"""What every event is made of."""

from typing import ClassVar

from msgspec import Struct

FACT_TYPES: dict[str, type["Fact"]] = {}


class Fact(Struct, frozen=True, omit_defaults=True):
    type: ClassVar[str]

    def __init_subclass__(cls) -> None:
        if "type" in cls.__dict__:
            FACT_TYPES[cls.type] = cls


class NewEvent(Struct, frozen=True):
    """A fact that is decided but not yet in the stream."""

    fact: Fact
    candidate: str | None = None


class Event(Struct, frozen=True):
    seq: int
    at: int
    loop: str | None
    candidate: str | None
    actor: str
    os_user: str
    surface: str
    fact: Fact
