"""Delivers the news from the stream: to each receiver in order, and at least once.

There is no queue but the stream. A receiver's place in it moves on only after it has taken a message, so a
crash repeats one at worst, and what the command line did while the server was down is simply next.
"""

import logging
import threading
import time

import msgspec
from msgspec.structs import replace

from evolve.errors import cause_of
from evolve.service.home import Home, now
from evolve.service.webhooks.messages import message, next_news
from evolve.store.webhooks import DeliveryState, WebhookFiles, WebhookRow, webhooks

FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS = 1, 300


class Courier:
    """The server calls it every so often. Each receiver has its own thread, so a dead one delays no other."""

    def __init__(self, home: Home, address: str) -> None:
        self.home, self.address = home, address
        self.files = WebhookFiles(home.root)
        self.threads: dict[WebhookRow, threading.Thread] = {}

    def __call__(self) -> None:
        self.threads = {row: thread for row, thread in self.threads.items() if thread.is_alive()}
        with self.home.database.reading() as stream:
            behind = [
                row
                for row in webhooks(stream)
                if row not in self.threads
                and self.files.secrets(row)
                and next_news(stream, self.files.progress(stream, row).seq)
            ]
        for row in behind:
            self.threads[row] = threading.Thread(target=self._catch_up, args=(row,), daemon=True)
            self.threads[row].start()

    def _catch_up(self, row: WebhookRow) -> None:
        try:
            while (pause := self._deliver_next(row)) is not None:
                time.sleep(pause)
        except OSError as error:
            logging.getLogger("loopyd").error("webhook `%s` is paused: %s", row.name, cause_of(error))
            # With no way to note its progress, it would send one message over and over.
            time.sleep(LONGEST_PAUSE_SECONDS)

    def _deliver_next(self, row: WebhookRow) -> float | None:
        """How long to wait before the next try. None once there is no more news, or no more webhook."""
        from evolve.service.webhooks.posting import post

        with self.home.database.reading() as stream:
            progress = self.files.progress(stream, row)
            events = next_news(stream, progress.seq)
            if not events or not (secrets := self.files.secrets(row)):
                return None
            reached = DeliveryState(events[-1].seq, events[-1].at, stream.hash_at(events[-1].seq))
        # The event's hash names the message alike at every try, and unlike any other host's.
        body = msgspec.json.encode(message(events, self.address))
        error, asked = post(secrets, f"msg_{reached.hash}", body)
        if error is None:
            self.files.save_progress(row, replace(reached, delivered_at=now()))
            return 0
        since = progress.failing_since or now()
        failing = replace(progress, failures=progress.failures + 1, failing_since=since, error=error)
        self.files.save_progress(row, failing)
        return pause_after(failing.failures, asked)


def pause_after(failures: int, asked: int = 0) -> float:
    return min(max(FIRST_PAUSE_SECONDS * 2.0 ** min(failures - 1, 30), asked), LONGEST_PAUSE_SECONDS)
