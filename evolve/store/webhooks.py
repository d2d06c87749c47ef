"""Webhooks. The stream says which there are; files hold what it must not, or need not, keep for ever."""

from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from evolve.disk import make_folder, read_file, remove_file, replace_file
from evolve.store.stream import Stream

T = TypeVar("T")


class WebhookRow(Struct, frozen=True):
    seq: int
    """The event that added it. Its files are named after that, so a name can be used again."""
    name: str
    added_ms: int
    added_by: str


class Secrets(Struct, frozen=True):
    url: str
    key: str


class DeliveryState(Struct, frozen=True):
    """The last event that the receiver took, and how it has fared since."""

    seq: int
    at: int
    hash: str | None
    delivered_at: int | None = None
    failures: int = 0
    failing_since: int | None = None
    error: str | None = None


def webhooks(stream: Stream) -> list[WebhookRow]:
    query = f"SELECT {', '.join(WebhookRow.__struct_fields__)} FROM webhooks ORDER BY name"
    return [WebhookRow(*row) for row in stream.connection.execute(query)]


class WebhookFiles:
    def __init__(self, root: Path) -> None:
        self.folder = root / "webhooks"

    def exist(self) -> bool:
        return any(self.folder.glob("*.secret"))

    def secrets(self, row: WebhookRow) -> Secrets | None:
        return self._load(f"{row.seq}.secret", Secrets)

    def progress(self, stream: Stream, row: WebhookRow) -> DeliveryState:
        """If that is lost, delivery starts over: a message may come twice, but never not at all."""
        progress = self._load(f"{row.seq}.progress", DeliveryState)
        if progress is None:
            return DeliveryState(row.seq, row.added_ms, stream.hash_at(row.seq))
        if stream.hash_at(progress.seq) != progress.hash:
            # An older database was put back, and its numbers now belong to other events.
            query = "SELECT coalesce(max(seq), :added) FROM events WHERE at <= :at AND seq >= :added"
            (seq,) = stream.connection.execute(query, {"at": progress.at, "added": row.seq}).fetchone()
            return DeliveryState(seq, progress.at, stream.hash_at(seq))
        return progress

    def save_secrets(self, seq: int, secrets: Secrets) -> None:
        make_folder(self.folder)
        remove_file(self.folder / f"{seq}.progress")
        replace_file(self.folder / f"{seq}.secret", msgspec.json.encode(secrets))

    def save_progress(self, row: WebhookRow, progress: DeliveryState) -> None:
        """Only the server writes it, and only one server runs, so this needs no lock."""
        replace_file(self.folder / f"{row.seq}.progress", msgspec.json.encode(progress))

    def keep_only(self, rows: list[WebhookRow]) -> None:
        """Also removes what a crash left of a webhook that was never added."""
        numbers = {str(row.seq) for row in rows}
        for path in self.folder.glob("*"):
            if path.name.lstrip(".").partition(".")[0] not in numbers:
                remove_file(path)

    def _load(self, name: str, shape: type[T]) -> T | None:
        try:
            return msgspec.json.decode(read_file(self.folder / name) or b"", type=shape)
        except ValueError:
            return None
