"""Proposals and decisions, as jobs that any section can time: on a command line or on a server."""

from collections.abc import Iterator
from contextlib import contextmanager

from benchmarks.subject import Client, Subject
from benchmarks.timing import Job, Stopwatch

Door = Subject | Client
Drafts = Iterator[str]


def propose(door: Door, loop: str, drafts: Drafts) -> Job:
    def job(timed: Stopwatch) -> None:
        draft = next(drafts)
        with timed():
            door.propose(loop, draft)

    return job


def reject(door: Door, loop: str, drafts: Drafts) -> Job:
    def job(timed: Stopwatch) -> None:
        candidate = door.propose(loop, next(drafts))
        with timed():
            door.reject(loop, candidate)

    return job


def approve(door: Door, loop: str, drafts: Drafts) -> Job:
    def job(timed: Stopwatch) -> None:
        candidate = door.propose(loop, next(drafts))
        with timed():
            door.approve(loop, candidate)
        door.roll_back(loop)

    return job


def roll_back(door: Door, loop: str, drafts: Drafts) -> Job:
    def job(timed: Stopwatch) -> None:
        door.approve(loop, door.propose(loop, next(drafts)))
        with timed():
            door.roll_back(loop)

    return job


def approve_and_roll_back(door: Door, loop: str, drafts: Drafts) -> Job:
    def job(timed: Stopwatch) -> None:
        candidate = door.propose(loop, next(drafts))
        with timed():
            door.approve(loop, candidate)
            door.roll_back(loop)

    return job


def read_after_a_change(client: Client, loop: str, drafts: Drafts, path: str) -> Job:
    """So that no cache can answer."""

    def job(timed: Stopwatch) -> None:
        client.propose(loop, next(drafts))
        with timed():
            client.call(path)

    return job


@contextmanager
def overtaken(door: Door, loop: str, installed: str) -> Iterator[None]:
    """Meanwhile another change is active, so a draft or a candidate from before it has to be merged."""
    door.approve(loop, door.propose(loop, f"# Changed meanwhile.\n{installed}"))
    yield
    door.roll_back(loop)
