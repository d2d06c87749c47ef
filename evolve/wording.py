"""Pieces of messages that every layer uses."""

from collections.abc import Iterable


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def clipped(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}…"


def visible(text: str) -> str:
    """Escape codes, line breaks, bidirectional marks and the like, spelled out."""
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def as_unicode(text: str) -> str:
    """An argument or a path may hold bytes that are not UTF-8. They are spelled out, so that it encodes."""
    return text.encode(errors="backslashreplace").decode()
