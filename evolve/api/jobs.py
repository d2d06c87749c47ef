"""Work that the server does by itself, for as long as it is up."""

import logging
import threading
from collections.abc import Callable, Iterable

from msgspec import Struct


class Job(Struct, frozen=True):
    name: str
    step: Callable[[], object]
    pause: float = 1
    """Seconds from the end of one step to the start of the next."""


def start(jobs: Iterable[Job], stopping: threading.Event) -> list[threading.Thread]:
    """Each job has a thread, so that a slow one delays no other. No step starts once `stopping` is set."""
    threads = [
        threading.Thread(target=_repeat, args=(job, stopping), name=job.name, daemon=True) for job in jobs
    ]
    for thread in threads:
        thread.start()
    return threads


def _repeat(job: Job, stopping: threading.Event) -> None:
    """A fault that lasts is logged once, and not at every step."""
    last_fault = None
    while not stopping.is_set():
        try:
            job.step()
            last_fault = None
        except Exception as error:
            if repr(error) != last_fault:
                logging.getLogger("loopyd").exception("%s failed", job.name)
            last_fault = repr(error)
        stopping.wait(job.pause)
