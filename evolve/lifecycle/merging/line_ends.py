"""What depends on the editor that saved a file: a byte order mark, CRLF, and a missing last line end."""

from itertools import product

BOM = "\ufeff"


def plain(content: bytes) -> str:
    """The text without any of them."""
    text = content.decode(errors="surrogateescape").removeprefix(BOM).replace("\r\n", "\n")
    return text if text.endswith("\n") or not text else f"{text}\n"


def saved_like(model: bytes, text: str) -> bytes:
    last_line = model.rpartition(b"\n")[2].decode(errors="surrogateescape")
    return _saved(
        text,
        bom=model.startswith(BOM.encode()),
        crlf=2 * model.count(b"\r\n") > model.count(b"\n"),
        last_line_end=not (last_line and text.endswith(f"\n{last_line}\n")),
    )


def saved_every_way(content: bytes) -> list[bytes]:
    text = plain(content)
    ways = product((False, True), repeat=3)
    return [_saved(text, bom=bom, crlf=crlf, last_line_end=last) for bom, crlf, last in ways]


def _saved(text: str, *, bom: bool, crlf: bool, last_line_end: bool) -> bytes:
    text = text if last_line_end else text.removesuffix("\n")
    text = text.replace("\n", "\r\n") if crlf else text
    return (BOM + text if bom else text).encode(errors="surrogateescape")
