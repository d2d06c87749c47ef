"""Medians, and the tables that show them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from statistics import median
from time import perf_counter

FEWEST_SAMPLES = 3


class Stopwatch:
    def __init__(self) -> None:
        self.samples: list[float] = []

    @contextmanager
    def __call__(self) -> Iterator[None]:
        start = perf_counter()
        yield
        self.samples.append((perf_counter() - start) * 1000)


Job = Callable[[Stopwatch], None]
"""Takes one sample. Only what it does inside `with timed():` counts."""


class Timer:
    def __init__(self, runs: int, seconds: float) -> None:
        """A row ends after that many rounds, or that much time."""
        self._runs, self._seconds = runs, seconds

    def medians(self, *jobs: Job) -> list[float]:
        """In milliseconds, after a round to warm up. Jobs take turns, so a busy moment slows them alike."""
        turns = [(job, Stopwatch()) for job in jobs]
        deadline = perf_counter() + self._seconds
        for number in range(1 + self._runs):
            if number > FEWEST_SAMPLES and perf_counter() > deadline:
                break
            for job, watch in turns:
                job(watch)
        return [median(watch.samples[1:]) for _, watch in turns]


def just(action: Callable[..., object], *arguments: object) -> Job:
    """A job with nothing to prepare."""

    def job(timed: Stopwatch) -> None:
        with timed():
            action(*arguments)

    return job


def ms(milliseconds: float) -> str:
    return f"{milliseconds:.1f} ms" if milliseconds < 20 else f"{milliseconds:,.0f} ms"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"\n| {' | '.join(header)} |\n|---|{'--:|' * (len(header) - 1)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


def compare(rows: Iterable[tuple[str, Sequence[Job]]], timer: Timer) -> None:
    """Each row is one job in the new store and in the large one."""
    timed = ((name, *timer.medians(*jobs)) for name, jobs in rows)
    table(
        ("job", "new store", "large store", "ratio"),
        ((name, ms(new), ms(large), f"{large / new:.2f}") for name, new, large in timed),
    )
